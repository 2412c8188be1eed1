"""Gather what is known of words before any label, for the network to boil down into its lexicon."""

from __future__ import annotations

import csv
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import numpy as np
import spacy
import torch
import transformers
from multilingual_teacher import ENCODER
from numpy.typing import NDArray

from newsgraph.ingest.tagger.naming import MODEL_FOLDER
from newsgraph.ingest.tagger.tokens import BREAK, CAPITALISED, TOKEN
from newsgraph.ingest.tagger.vocabulary import Vocabulary, spelling

ENGLISH_VECTORS = {"en_core_web_lg": (250_000, 256)}
OTHER_VECTORS = {
    "de_core_news_lg": (300_000, 96),
    **{f"{language}_core_news_md": (110_000, 40) for language in ("es", "fr", "nl", "pt")},
}
"""How many words and dimensions to take from each. A language needs none, but German, which gives every
noun a capital, needs them most."""
FEWEST_ARTICLES = 3
"""A rarer word gets no counts, so that training meets words unknown to the corpus, as tagging will."""

Source = tuple[NDArray[np.uint32], NDArray[np.floating]]
"""Lexicon keys, and a row for each."""


def write_knowledge(news: list[Path], people: Path, multilingual: bool, output: Path) -> None:
    """Save sorted lexicon `keys` and a row of `knowledge` for each, after a zero row for unknown words."""
    printed: dict[int, str] = {}
    sources = [_usage(news, printed), _name_parts(people, printed), _english()]
    for pipeline, size in (OTHER_VECTORS if multilingual else ENGLISH_VECTORS).items():
        sources.append(_vectors(pipeline, *size, printed))
    keys = np.unique(np.concatenate([keys for keys, _ in sources]))
    columns = []
    for own, rows in [*sources, _word_pieces(printed)]:
        columns.append(np.zeros((len(keys) + 1, rows.shape[1] + 1), np.float16))
        columns[-1][keys.searchsorted(own) + 1] = np.pad(rows, ((0, 0), (0, 1)), constant_values=1)
    np.savez(output, keys=keys, knowledge=np.hstack(columns))


def _key(word: str) -> int:
    return crc32(spelling(word).lower())


def _source(rows: dict[int, Iterable[float]]) -> Source:
    return np.array(list(rows), np.uint32), np.array(list(rows.values()), np.float32)


def _reduced(vectors: NDArray[np.floating], width: int) -> NDArray[np.floating]:
    sample = vectors[:: len(vectors) // 30_000]
    mean = sample.mean(axis=0)
    reduced = (vectors - mean) @ np.linalg.eigh(np.cov(sample.T))[1][:, -width:].astype(np.float32)
    return reduced / reduced.std()


def _usage(news: list[Path], printed: dict[int, str]) -> Source:
    """How often a word is in lower case, and has a capital: inside a sentence, before and after another."""
    vocabulary = Vocabulary(np.zeros(1, np.uint32), 3_000_000)
    texts = []
    for path in news:
        with gzip.open(path) as lines:
            texts += [vocabulary.number(TOKEN.findall(json.loads(line)["text"])) for line in lines]
    keys, word_of = np.unique(vocabulary.words[: len(vocabulary)], return_inverse=True)
    numbers = np.concatenate(texts)
    words, flags = word_of[numbers], vocabulary.flags[numbers]
    articles = np.bincount(np.concatenate([np.unique(word_of[text]) for text in texts]), minlength=len(keys))
    capital = flags & CAPITALISED != 0
    is_lower = np.array([token.islower() for token in vocabulary])[numbers]
    inner = capital & (flags & BREAK == 0)
    cases = [is_lower, capital, inner & np.roll(is_lower, 1), inner & np.roll(capital, 1)]
    cases.append(capital & np.roll(inner, -1))
    counts = np.stack([np.bincount(words[case], minlength=len(keys)) for case in cases], axis=1)
    total = counts[:, :2].sum(axis=1, keepdims=True) + 1
    tokens, kept = list(vocabulary), articles >= FEWEST_ARTICLES
    for number in np.argsort(-np.bincount(numbers)).tolist():
        if kept[word_of[number]]:
            printed.setdefault(int(keys[word_of[number]]), tokens[number].strip())
    return keys[kept], np.hstack([np.log(total) / 2, 4 * counts / total])[kept]


def _vectors(pipeline: str, words: int, width: int, printed: dict[int, str]) -> Source:
    """The vector of a word's commonest form, and how common the word is in each case.

    "Bush" is commoner than "bush", and "Hedge" rarer than "hedge".
    """
    vocab = spacy.load(pipeline, enable=[]).vocab
    found: dict[int, list[float]] = {}
    # The keys are stored commonest first.
    for rank, (string, row) in enumerate(vocab.vectors.key2row.items()):
        word = vocab.strings[string]
        if (word.isalpha() or rank < 3000) and ((key := _key(word)) in found or len(found) < words):
            printed.setdefault(key, word)
            forms = found.setdefault(key, [row, 0, 0, 0])
            form = 1 if word.islower() else 3 if word.isupper() else 2
            forms[form] = max(forms[form], 14.5 - np.log(rank + 100))
    keys, rows = _source(found)
    vectors = np.asarray(vocab.vectors.data)[rows[:, 0].astype(int)]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    return keys, np.hstack([_reduced(vectors, width), rows[:, 1:], 2 * (rows[:, 2:] - rows[:, 1:2])])


def _name_parts(people: Path, printed: dict[int, str]) -> Source:
    """How many people of Wikidata have a word as the first of their name, and as another."""
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    with gzip.open(people, "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            for position, word in enumerate(row["name"].replace("-", " ").split()):
                if word.isalpha() and word.istitle():
                    counts[word][position > 0] += 1
    rows: dict[int, list[int]] = {}
    for word, count in counts.items():
        printed.setdefault(_key(word), word)
        first, other = rows.get(_key(word), (0, 0))
        rows[_key(word)] = [first + count[False], other + count[True]]
    keys, totals = _source(rows)
    return keys, 2 * np.log1p(totals)


def _english() -> Source:
    """The shipped English model's lexicon, which has learned what a great many of the world's names are."""
    with np.load(MODEL_FOLDER / "words.npz") as arrays:
        return arrays["keys"], arrays["lexicon"][1:] / arrays["lexicon"].std()


def _word_pieces(printed: dict[int, str]) -> Source:
    """Multilingual BERT's vectors, which the languages share: the mean of a word's pieces, and its last."""
    table = transformers.AutoModel.from_pretrained(ENCODER).embeddings.word_embeddings.weight.detach()
    table = torch.from_numpy(_reduced(table.numpy(), 96))
    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER).backend_tokenizer
    # The student asks what a word is mostly when it has a capital.
    words = (word[:1].upper() + word[1:] for word in printed.values())
    pieces = [tokenizer.encode(word, add_special_tokens=False).ids or [0] for word in words]
    lengths = torch.tensor(list(map(len, pieces)))
    flat, ends = torch.tensor([piece for word in pieces for piece in word]), lengths.cumsum(0)
    mean = torch.nn.functional.embedding_bag(flat, table, ends - lengths)
    rows = torch.cat([mean, table[flat[ends - 1], -32:] / 2, 2 / lengths[:, None]], dim=1)
    return np.array(list(printed), np.uint32), rows.numpy()
