"""Telling apart the people who bear one name."""

from __future__ import annotations

import numpy as np

from newsgraph.matching.news.contexts import Contexts
from newsgraph.matching.news.corpus import Corpus
from newsgraph.matching.news.references import Numbers


def senses(corpus: Corpus, contexts: Contexts) -> Numbers:
    return np.zeros(len(corpus.chains), np.int64)
