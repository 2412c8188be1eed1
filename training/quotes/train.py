"""Train the model of quotes on what parse.py left in WORK, and ship it. usage: train.py WORK"""

import pickle
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import teacher
from parse import STAND_INS, quotations, tokenise
from scipy.sparse import csr_array
from scipy.special import softmax

from newsgraph.ingest.quotes import MODEL, cues, spans, tokens, verbs, words
from newsgraph.language.profiles import profile

OWN, SHARED = 64, 32
"""The hidden units that place the content, and those that score speakers."""
COMMON_WORDS, EPOCHS, BATCH, RATE, DROPOUT, STEP = 700, 5, 256, 0.05, 0.1, 1 / 128
ENDING = 0.4
"""The share of times that a kind of turn must end the content. Too much is worse than too little."""
PARTS = {
    "NN": "N", "NNS": "Z", "NNP": "M", "NNPS": "M", "PRP": "p", "PRP$": "d", "DT": "d", "CD": "j", "JJ": "j",
    "JJR": "j", "JJS": "j", "VBD": "v", "VBZ": "v", "VBP": "v", "MD": "v", "VBG": "g", "VB": "b", "VBN": "b",
    "IN": "i", "TO": "i", "CC": "c", "WP": "w", "WP$": "w", "WDT": "w", "WRB": "w", "RB": "r",
}  # fmt: skip
FIXED = {"he": "h", "she": "s", "his": "H", "her": "S", "that": "t", "s": "j", "t": "r", "but": "y"}
FIXED |= dict.fromkeys(("some", "many", "those", "both", "most", "several"), "p")
FIXED |= dict.fromkeys(("while", "though", "although", "when", "if"), "k")
SIGNS = {tokens.PARAGRAPH: "P", tokens.BREAK: "|", ord(";"): ":", ord("~"): ":", ord(")"): "("}
SIGNS |= dict(zip(tokens.QUOTATIONS, "12345", strict=True)) | {ord(sign): sign for sign in ",:-'("}


def make_vocabulary(parsed):
    tags, relatives = defaultdict(Counter), defaultdict(Counter)
    for _, sentences in parsed:
        for rows in sentences:
            for _, word, tag, label, head in rows:
                tags[word][tag] += 1
                if word in ("who", "which", "that") and rows[head][3] == "relcl" and label != "mark":
                    relatives[rows[rows[head][4]][1]][word == "who"] += 1
    people = {word for word, seen in relatives.items() if seen[True] > max(seen[False], 1)}
    people |= set(profile("en").words("kin", "office", "role"))
    for form in verbs.VERBS:
        for word in (form, form.capitalize()):
            tags[word] = tags[word] or Counter(tags[form] or {"VBD": 1})
    for word in ("s", "t", "didn", "doesn", "don", "wouldn", "hasn", "isn", "wasn", "couldn", "won"):
        tags[word] = Counter({{"s": "POS", "t": "RB"}.get(word, "MD"): 10**4})
    known = [
        w for w in tags if re.fullmatch("[A-Za-z]+", w) and (tags[w].total() > 1 or w.lower() in verbs.VERBS)
    ]
    known.sort(key=lambda word: (word.lower() not in verbs.VERBS, -tags[word].total(), word))
    hashes = tokens.hash_words(known)
    kept = np.sort(np.unique(words.slots(hashes), return_index=True)[1])
    known = [known[i] for i in kept]
    common = sorted(
        (w for w in known if "NNP" not in dict(tags[w].most_common(1))), key=lambda w: -tags[w].total()
    )
    common = {word.lower() for word in common[:COMMON_WORDS]}

    entries = [_shape(code) for code in range(words.SHAPES)]
    for word in known:
        (tag, count), *others = tags[word].most_common(2)
        lower = word.lower()
        part = FIXED.get(lower) if word != "S" and word != "T" else None
        part = part or ("O" if tag == "NN" and lower in people else PARTS.get(tag, "x"))
        usual = part + tag + "".join(other for other, n in others if n > max(count / 5, 2))
        verb = verbs.VERBS.get(lower) if tag != "NNP" or lower.endswith(("s", "ed")) else None
        cue = 0 if not verb else words.QUOTING if verb in verbs.QUOTING else words.REPORTING
        entries.append((lower if verb or (lower in common and part != "M") else usual, usual, part, cue))
    named, usual, parts, cue = zip(*entries, strict=True)
    return {
        "hashes": np.concatenate([np.zeros(words.SHAPES, np.uint64), hashes[kept]]),
        "words": np.unique(named, return_inverse=True)[1].astype(np.uint16),
        "tags": np.unique(usual, return_inverse=True)[1].astype(np.uint16),
        "parts": np.frombuffer("".join(parts).encode(), np.uint8),
        "cues": np.array(cue, np.uint8),
    }


def _shape(code):
    sign = chr(code)
    if sign.isascii() and sign.isalnum():
        usual = "MNNP" if sign.isupper() else "jCD" if sign.isdigit() else "Nrare"
        return usual, usual, usual[0], 0
    name = f"sign{code}" if code in SIGNS or sign in "?!" else "sign"
    return name, name, SIGNS.get(code, "x"), 0


def examples(text, sentences, vocabulary, featuriser, turns):
    """An article's features, with the teacher's place and speaker for each verb; -1 where it has none.

    Whether each turn in a content ended it is counted into `turns`.
    """
    read = vocabulary.read(tokenise(text))
    found, starts = featuriser.features(read.entries), read.tokens.starts
    whole = {q.start: q.form in STAND_INS for q in quotations(read.tokens)}
    located = {}
    for sentence in map(teacher.tree, sentences):
        marks = {t.offset: t for t in reversed(sentence) if t.offset in whole or t.offset - 1 in whole}
        opening = [(marks[at], whole.get(at, whole.get(at - 1))) for at in sorted(marks)]
        located |= {token.offset: (sentence, token, opening) for token in sentence}
    places, speakers = np.full((2, len(found.verbs)), -1)
    for row, verb in enumerate(found.verbs):
        if starts[verb] not in located or located[starts[verb]][1].word not in verbs.VERBS:
            continue
        if not (said := teacher.read(*located[starts[verb]])):
            places[row] = cues.NOTHING
            continue
        speaker, content = said
        head = starts.searchsorted(speaker.offset, "right") - 1
        while read.parts[head : head + 2] == b"MM":
            head += 1
        matches = np.flatnonzero((found.nouns[row] == head) & found.possible[row])
        speakers[row] = matches[0] if len(matches) else -1
        if content == teacher.BEFORE:
            places[row] = cues.BEFORE
        else:
            between = starts.searchsorted(content.offset, "right") - 2 - verb
            places[row] = cues.AFTER + np.clip(between, 0, cues.FURTHEST)
            if last := teacher.content_end(*located[starts[verb]][:2], content):
                end, flat = starts.searchsorted(last.offset, "right") - 1, read.parts.replace(b"P", b"|")
                for token, kinds in spans.turns(flat, verb, verb + 1 + between, flat.find(b"|", verb)):
                    ended = token >= end + (flat[end] not in b",:-")
                    for kind in kinds:
                        turns[kind][bool(ended)] += 1
                    if ended:
                        break
    return (
        found.of_verbs.T.astype(np.int32),
        found.of_pairs.T.astype(np.int32),
        found.possible,
        places,
        speakers,
    )


def bags(features, size, random):
    """Rows of feature numbers as a sparse matrix, some dropped at random."""
    kept = (random.random(features.size, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
    return csr_array(
        (kept, features.ravel(), np.arange(0, features.size + 1, features.shape[1])), (len(features), size)
    )


def gradients(weights, of_verbs, of_pairs, possible, places, speakers):
    verb = of_verbs @ weights["verbs"]
    rows = possible.nonzero()[0]
    own, pair = np.maximum(verb[:, :OWN], 0), np.maximum(of_pairs @ weights["pairs"] + verb[rows, OWN:], 0)
    scores = np.full(possible.shape, -1e9, np.float32)
    scores[possible] = pair @ weights["speakers"]
    errors, agreement = [], []
    for logits, truth in ((own @ weights["places"], places), (scores, speakers)):
        error = softmax(logits, axis=1)
        agreement.append((error.argmax(1) == truth)[truth >= 0].mean())
        error[np.arange(len(truth)), truth] -= 1
        errors.append(error * (truth >= 0)[:, None])
    by_place, by_speaker = errors[0], errors[1][possible]
    by_pair = np.outer(by_speaker, weights["speakers"]) * (pair > 0)
    shared = np.zeros((*possible.shape, SHARED), np.float32)
    shared[possible] = by_pair
    by_verb = np.hstack([by_place @ weights["places"].T * (own > 0), shared.sum(1)])
    found = {"verbs": of_verbs.T @ by_verb, "pairs": of_pairs.T @ by_pair}
    return found | {"places": own.T @ by_place, "speakers": by_speaker @ pair}, agreement


def train(sizes, of_verbs, of_pairs, possible, places, speakers):
    """Adagrad, on only the rows that a batch uses."""
    random = np.random.default_rng(0)
    shapes = {"verbs": (sizes[0], OWN + SHARED), "pairs": (sizes[1], SHARED)}
    weights = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    weights["verbs"][-64:] = random.normal(0, 0.1, (64, OWN + SHARED))
    weights["places"] = random.normal(0, 0.2, (OWN, cues.AFTER + cues.FURTHEST + 1)).astype(np.float32)
    weights["speakers"] = random.normal(0, 0.2, SHARED).astype(np.float32)
    squares = {name: np.full_like(array, 1.0) for name, array in weights.items()}
    bounds = np.concatenate([[0], possible.sum(1).cumsum()])
    for epoch in range(EPOCHS):
        agreements = []
        order = random.permutation(np.flatnonzero(places >= 0))
        for batch in np.array_split(order, len(order) // BATCH):
            pairs = np.concatenate([np.arange(bounds[i], bounds[i + 1]) for i in batch])
            used, inputs = {"places": ..., "speakers": ...}, []
            for name, features in (("verbs", of_verbs[batch]), ("pairs", of_pairs[pairs])):
                present = np.bincount(features.ravel()) > 0
                used[name] = present.nonzero()[0]
                inputs.append(bags((present.cumsum() - 1)[features], len(used[name]), random))
            local = {name: weights[name][rows] for name, rows in used.items()}
            found, agreement = gradients(local, *inputs, possible[batch], places[batch], speakers[batch])
            agreements.append(agreement)
            for name, rows in used.items():
                squares[name][rows] = total = squares[name][rows] + found[name] ** 2
                weights[name][rows] = local[name] - RATE * (1 - epoch / EPOCHS) * found[name] / np.sqrt(total)
        print(f"epoch {epoch + 1}: agreement on place and speaker", np.mean(agreements, 0).round(3))
    return weights


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("parsed-*.pickle"))
    parsed = [article for file in files for article in pickle.loads(file.read_bytes())]
    arrays = make_vocabulary(parsed)
    vocabulary = words.Vocabulary(arrays)
    featuriser = cues.Featuriser(vocabulary)
    turns = defaultdict(Counter)
    columns = zip(*(examples(*article, vocabulary, featuriser, turns) for article in parsed), strict=True)
    data = [np.concatenate(column) for column in columns]
    print(f"{len(parsed):,} articles, {(data[3] >= 0).sum():,} verbs, {(data[3] > 0).sum():,} report speech")
    weights = train(featuriser.sizes, *data)
    whole = {name: np.round(array / STEP).astype(np.int16) for name, array in weights.items()}
    kinds = sorted(kind for kind, seen in turns.items() if seen.total() >= 8)
    whole |= {
        "turns": np.array(kinds),
        "ends": np.array([turns[k][True] > ENDING * turns[k].total() for k in kinds]),
    }
    np.savez_compressed(MODEL, **arrays, **whole, unit=STEP**2)
