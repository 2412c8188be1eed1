"""The fusion paper as one would first write it: NetworkX, scipy.stats, and a pair at a time.

It is the peer in resolution.py and the oracle of the tests.
"""

import math
from collections import Counter
from itertools import combinations

import networkx as nx
from rapidfuzz.distance import JaroWinkler, Levenshtein
from scipy.stats import chi2

from newsgraph.names import strip_titles


def reference_graph(articles, total, floor=5, alpha=0.01):
    """``articles`` holds a set of strings for each article that has any, out of ``total``."""
    frequency = Counter(name for names in articles for name in names)
    together = Counter(
        pair for names in articles if len(names) <= 100 for pair in combinations(sorted(names), 2)
    )
    graph = nx.Graph([pair for pair, count in together.items() if count >= floor])
    critical = chi2.isf(alpha / max(math.comb(len(graph), 2), 1), 1)
    for a, b in list(graph.edges):
        both, fa, fb = together[min(a, b), max(a, b)], frequency[a], frequency[b]
        excess = both * total - fa * fb
        if excess <= 0 or total * excess**2 / (fa * fb * (total - fa) * (total - fb)) < critical:
            graph.remove_edge(a, b)
    return graph


def matched_pairs(graph, chains, weights, threshold, max_degree):
    """``chains`` holds a set of strings for each in-article chain."""
    chained = nx.Graph(pair for chain in chains for pair in combinations(chain, 2))
    spelt = {name: strip_titles(name) for name in graph}

    def overlap(a, b, weight):
        either = sum(map(weight, set(graph[a]) | set(graph[b])))
        return sum(map(weight, set(graph[a]) & set(graph[b]))) / either

    measures = {
        "levenshtein": lambda a, b: Levenshtein.normalized_similarity(spelt[a], spelt[b]),
        "jaro_winkler": lambda a, b: JaroWinkler.similarity(spelt[a], spelt[b]),
        "jaccard": lambda a, b: overlap(a, b, lambda _: 1),
        "adar": lambda a, b: overlap(a, b, lambda node: 1 / math.log(max(graph.degree[node], 2))),
        "coreference": chained.has_edge,
    }
    ambiguous = {name for name, degree in chained.degree if 0 < max_degree < degree}
    matched = {}
    for a in graph.nodes - ambiguous:
        for b in nx.single_source_shortest_path_length(graph, a, 2).keys() - ambiguous:
            if a < b:
                score = sum(weight * measures[name](a, b) for name, weight in weights.items())
                if score >= threshold - 1e-9:
                    matched[a, b] = score
    return matched


def read(corpus):
    """The strings of each article and of each chain, from a loaded corpus."""
    forms = corpus.spelled(corpus.forms, "text").with_columns(
        article=corpus.chains["article"].gather(corpus.forms["chain"])
    )
    articles = forms.filter("counted").group_by("article").agg("text")["text"].to_list()
    return list(map(set, articles)), list(map(set, forms.group_by("chain").agg("text")["text"].to_list()))
