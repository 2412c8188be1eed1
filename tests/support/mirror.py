"""Reading a whole Neo4j database back, to compare it with another."""

from collections import Counter


def dump(cypher):
    """Every node and relationship but the syncs' own markers, in a form that compares by content."""

    def frozen(properties):
        return tuple(sorted((name, repr(value)) for name, value in properties.items()))

    nodes = cypher("MATCH (n) WHERE NOT n:NewsgraphMirror RETURN collect([labels(n), properties(n)])")[0][0]
    links = cypher("MATCH (a)-[r]->(b) RETURN collect([a.key, type(r), b.key, properties(r)])")[0][0]
    return (
        Counter((frozenset(labels), frozen(properties)) for labels, properties in nodes),
        Counter((*ends, frozen(properties)) for *ends, properties in links),
    )
