"""Fine-tune multilingual BERT on openly licensed labels, and run it in int8 as a teacher."""

from __future__ import annotations

import gzip
import hashlib
import json
import random
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import onnxruntime
import torch
import transformers
from excerpts import SENTENCE_END
from onnxruntime.quantization import quantize_dynamic
from student import HAS_BFLOAT16
from torch import Tensor, nn

from newsgraph.ingest.tagger.spans import RawSpan
from newsgraph.ingest.tagger.tokens import TOKEN

ENCODER = "google-bert/bert-base-multilingual-cased"
# The top layers serve BERT's own task and cost a third of the time. The bottom ones are what the
# languages share, so they stay as they are: Spanish and Dutch have no labels of their own.
LAYERS, FROZEN_LAYERS = 8, 4
LABELLED_SETS = ("winer", "germeval", "bosque")
CHARACTERS_PER_SET = 500_000
PASSAGE_CHARACTERS = 260
BATCH_CHARACTERS = 2000
KINDS = ("PERSON", "ORG", "PLACE", "OTHER")
"""Label 0 is no name; then, for each kind, a name's first word and its other words."""
_KNOWN_MARKS = str.maketrans("‘’“”„–—…", '\'\'"""--.')


class _Labeller(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        bert = transformers.AutoModel.from_pretrained(ENCODER, attn_implementation="eager")
        self.embeddings, self.layers = bert.embeddings, bert.encoder.layer[:LAYERS]
        self.requires_grad_(False)
        self.layers[FROZEN_LAYERS:].requires_grad_(True)
        self.decide = nn.Linear(bert.config.hidden_size, 1 + 2 * len(KINDS))

    def forward(self, pieces: Tensor) -> Tensor:
        states = self.embeddings(pieces, torch.zeros_like(pieces))
        padding = (pieces == 0)[:, None, None, :] * -1e4
        for layer in self.layers:
            states = layer(states, padding)
        return self.decide(states)


class MultilingualTeacher:
    """Labels passages. The model is fitted to the sets in `labelled` unless `model` already holds it."""

    def __init__(self, labelled: Path, model: Path) -> None:
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
        if not model.exists():
            self._fit([p for name in LABELLED_SETS for p in _sample(labelled / f"{name}.jsonl.gz")], model)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(model), options)

    def __call__(self, texts: list[str]) -> list[list[RawSpan]]:
        return [self._names(text) for text in texts]

    def _encode(self, text: str) -> tuple[list[int], list[tuple[int, int, int]]]:
        """Return word pieces, and for each of the student's tokens its first piece, start and end."""
        tokens = list(TOKEN.finditer(text.translate(_KNOWN_MARKS)))
        encoded = self._tokenizer([token[0] for token in tokens], is_split_into_words=True, truncation=True)
        return encoded["input_ids"], [
            (piece, tokens[word].end() - len(tokens[word][0].lstrip()), tokens[word].end())
            for piece, (before, word) in enumerate(pairwise(encoded.word_ids()), 1)
            if word not in (None, before)
        ]

    def _names(self, text: str) -> list[RawSpan]:
        pieces, words = self._encode(text)
        chances = torch.from_numpy(self._session.run(None, {"pieces": [pieces]})[0][0]).softmax(1)
        first, later = chances[:, 1::2], chances[:, 2::2]
        joins = (later.sum(1) > first.sum(1)).tolist()
        runs: list[list[Any]] = []
        inside = False
        for piece, start, end in words:
            named = bool(chances[piece, 0] < 0.5)
            if named and not (inside and joins[piece]):
                runs.append([start, end, 0])
            if inside := named:
                runs[-1][1:] = end, runs[-1][2] + first[piece] + later[piece]
        return [(start, end, KINDS[votes.argmax()]) for start, end, votes in runs]

    def _targets(self, text: str, spans: list[RawSpan]) -> tuple[Tensor, Tensor]:
        pieces, words = self._encode(text)
        labels = [-1] * len(pieces)
        for piece, start, _ in words:
            found = (1 + 2 * KINDS.index(kind) + (start > a) for a, b, kind in spans if a <= start < b)
            labels[piece] = next(found, 0)
        return torch.tensor(pieces), torch.tensor(labels)

    def _fit(self, passages: list[tuple[str, list[RawSpan]]], output: Path) -> None:
        torch.manual_seed(0)
        generator = random.Random(0)
        batches: list[list[tuple[Tensor, Tensor]]] = [[]]
        for text, spans in sorted(passages, key=lambda passage: len(self._encode(passage[0])[0])):
            if len(batches[-1]) * len(text) > BATCH_CHARACTERS:
                batches.append([])
            batches[-1].append(self._targets(text, spans))
        generator.shuffle(batches)
        model = _Labeller().eval()
        groups = [
            {"params": model.layers[FROZEN_LAYERS:].parameters(), "lr": 1.2e-4},
            {"params": model.decide.parameters(), "lr": 1e-3},
        ]
        optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 20, 1 - step / len(batches))
        )
        for step, batch in enumerate(batches):
            pieces = nn.utils.rnn.pad_sequence([pieces for pieces, _ in batch], True)
            labels = nn.utils.rnn.pad_sequence([labels for _, labels in batch], True, -1)
            with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
                loss = nn.functional.cross_entropy(model(pieces).transpose(1, 2), labels, ignore_index=-1)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            if step % 25 == 0:
                print(
                    f"{step}/{len(batches)}: loss {loss:.3f}, {time.process_time():.0f} s of CPU", flush=True
                )
        _export(model, output)


def _export(model: _Labeller, output: Path) -> None:
    exact = output.with_suffix(".exact")
    torch.onnx.export(
        model,
        (torch.ones((1, 9), dtype=torch.long),),
        exact,
        input_names=["pieces"],
        dynamic_axes={"pieces": {1: "length"}},
        opset_version=17,
        dynamo=False,
    )
    quantize_dynamic(exact, output, ["MatMul"], per_channel=True, reduce_range=True)
    exact.unlink()


def _sample(path: Path) -> Iterator[tuple[str, list[RawSpan]]]:
    """Yield passages, mostly those with people, from the half of a set that is not kept for measuring."""
    generator = random.Random(0)
    passages = []
    with gzip.open(path) as lines:
        for article in map(json.loads, lines):
            if hashlib.sha256(article["id"].encode()).digest()[0] % 4 >= 2:
                continue
            text, start = article["text"], 0
            for end in [*(match.end() for match in SENTENCE_END.finditer(text)), len(text)]:
                if end - start > PASSAGE_CHARACTERS / 2 or end == len(text):
                    spans = [
                        (mention["start"] - start, mention["end"] - start, mention["type"])
                        for mention in article["mentions"]
                        if start <= mention["start"] < end
                    ]
                    worth = 0.2 + sum(2 if kind == "PERSON" else 0.7 for _, _, kind in spans)
                    if 0 < end - start < 2 * PASSAGE_CHARACTERS:
                        rank = generator.expovariate(min(worth / (end - start + 30), 0.03))
                        passages.append((rank, text[start:end], spans))
                    start = end
    size = 0
    for _, text, spans in sorted(passages):
        if (size := size + len(text)) < CHARACTERS_PER_SET:
            yield text, spans
