"""Train the two models that fuse the evidence on a pair of names: one for people, one for other types.

    newsgraph import --store allsides.db allsides-*.jsonl.gz
    newsgraph import --store reuters.db reuters-2008.jsonl.gz
    newsgraph import --store bbc-cnn-st.db bbc-cnn-st-2020.jsonl.gz
    newsgraph import --store bbc.db bbc-2005.jsonl.gz
    python training/resolution/train.py allsides.db reuters.db bbc-cnn-st.db bbc.db

pairs.csv holds model-labelled candidate pairs, each with the corpus after which its store is named. Some were
drawn at random and the rest where an earlier model was unsure; neither depends on the answer, so the
probabilities stay calibrated. Each pair is seen in the whole corpus and in small cuts of it, so that the
models also serve a store of a few hundred articles.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np
import polars as pl

from newsgraph import names
from newsgraph.eval.metrics import pairwise
from newsgraph.graph.counts import incidence
from newsgraph.matching.resolution import fusion, learned
from newsgraph.matching.resolution.conflicts import EXACT
from newsgraph.matching.resolution.evidence import Evidence
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.model import TYPES
from newsgraph.pipeline.corpus import load_corpus
from newsgraph.store import Store
from newsgraph.trees import Trees

SETTINGS = BuildSettings(types=TYPES)
MODELS = {"people": ["PERSON"], "organisations": ["ORG", "PLACE"]}
PAIRS_IN_A_CUT = (120, 700)
HELPS = """names_alone weakest middle suffix levenshtein jaro_winkler qgram chained shared_rarity
gender words topic company context role employer alias generic"""
HARMS = "side_by_side edits days_apart rarer_word_use commoner_word_use"
MONOTONE = dict.fromkeys(HELPS.split(), 1) | dict.fromkeys(HARMS.split(), -1)
OPTIONS = {
    "max_iter": 400,
    "learning_rate": 0.03,
    "max_leaf_nodes": 6,
    "feature_fraction_bynode": 0.25,
    "l2_regularization": 3,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stores", nargs="+", type=Path)
    parser.add_argument("--only", choices=MODELS, help="train one of the two")
    options = parser.parse_args()
    labels = pl.read_csv(Path(__file__).with_name("pairs.csv"))
    for model in [options.only] if options.only else MODELS:
        own = labels.filter(pl.col("type").is_in(MODELS[model]))
        parts = [(path, own.filter(corpus=path.stem)) for path in options.stores]
        rows = pl.concat(examples(Store(path, readonly=True), part) for path, part in parts if len(part))
        print(model)
        cross_validate(rows)
        fit(rows).save(fusion.model_path(TYPES.index(MODELS[model][0])))


def examples(store: Store, labels: pl.DataFrame) -> pl.DataFrame:
    types = sorted(map(TYPES.index, set(labels["type"])))
    labels = labels.with_columns(
        pl.col("type").replace_strict({name: number for number, name in enumerate(TYPES)}),
        **{
            side: pl.Series([names.name_key(*row) for row in labels.select(side, "type").iter_rows()])
            for side in ("name_a", "name_b")
        },
    )
    whole = learned.prepare(load_corpus(store, types, SETTINGS.repeats, blocks=False), SETTINGS)
    found = [featurised(whole, labels).with_columns(cut=0)]
    random = np.random.default_rng(0)
    references = whole.references
    keys, chains = references.corpus.articles["key"].to_numpy(), references.corpus.chains
    articles = incidence(references.of, chains["article"], (len(references), len(keys)))
    for size in PAIRS_IN_A_CUT:
        for batch in found[0].sample(fraction=1, shuffle=True, seed=size).iter_slices(size):
            chosen = set()
            for reference in (*batch["a"], *batch["b"]):
                own = keys[articles[[reference]].indices]
                chosen.update(
                    random.choice(own, min(len(own), 1 + len(own) // 40, 3), replace=False).tolist()
                )
            cut = learned.prepare(
                load_corpus(store, types, SETTINGS.repeats, sorted(chosen), blocks=False),
                SETTINGS,
            )
            found.append(featurised(cut, batch.select(labels.columns)).with_columns(cut=size))
    return pl.concat(found)


def featurised(evidence: Evidence, labels: pl.DataFrame) -> pl.DataFrame:
    main = (
        evidence.references.table.with_row_index()
        .filter(namesake=0)
        .cast({"type": pl.Int64, "index": pl.Int64})
    )
    for side in "ab":
        labels = labels.join(
            main.select("type", pl.col("folded").alias(f"name_{side}"), pl.col("index").alias(side)),
            on=["type", f"name_{side}"],
            maintain_order="left",
        )
    ordered = labels.with_columns(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b"))
    return evidence.featurise(ordered).with_columns(EXACT)


def fit(rows: pl.DataFrame) -> Trees:
    features = list(fusion.MEANINGS)
    weights = np.where(rows["cut"] == 0, 1, 0.4)
    return Trees.fit(
        rows.select(features).to_numpy(),
        rows["same"],
        features,
        monotone=MONOTONE,
        weights=weights,
        **OPTIONS,
    )


def cross_validate(rows: pl.DataFrame) -> np.ndarray:
    """Five folds by surname. The pairs lean towards hard ones, so this understates accuracy on a corpus."""
    folds = np.array([zlib.crc32(name.split()[-1].encode()) % 5 for name in rows["name_a"]])
    predicted = np.zeros(len(rows))
    for fold in range(5):
        trees = fit(rows.filter(folds != fold))
        predicted[folds == fold] = trees.predict(rows.filter(folds == fold).select(trees.names).to_numpy())
    same, cuts = rows["same"].to_numpy(), rows["cut"].to_numpy()
    for (corpus, cut), part in rows.with_columns(predicted=predicted).group_by(
        "corpus", "cut", maintain_order=True
    ):
        counts = pairwise(part["predicted"] >= SETTINGS.threshold, part["same"])
        where = f"{corpus}, in cuts of {cut} pairs" if cut else corpus
        print(
            f"  {where}: {sum(counts):,} pairs, precision {counts.precision:.3f}, recall {counts.recall:.3f}"
        )
    for low in np.arange(0, 1, 0.2):
        band = (predicted >= low) & (predicted < low + 0.2) & (cuts == 0)
        print(f"  predicted {predicted[band].mean():.2f}, true {same[band].mean():.2f} ({band.sum()} pairs)")
    return predicted


if __name__ == "__main__":
    main()
