"""Chains of organisations, or of places."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, product

from newsgraph.ingest.coreference.chain import Chain, Mention, body_start
from newsgraph.ingest.tickers import GAP, ticker_after
from newsgraph.model import Gender
from newsgraph.names import OrganisationName, display_form, parse_organisation
from newsgraph.names.compare_organisations import GENERIC
from newsgraph.names.lexicon import word_set

_Core = tuple[str, ...]
_INSTITUTIONS = word_set("organisations", "institution")
_SUBDIVISIONS = word_set("organisations", "subdivision")
_DISTINGUISHING = word_set("organisations", "distinguishing")
_NATIONS = ("us", "un", "uk", "eu")
_PARTS = re.compile(r"[^\W_][^\WA-Z_]*")
_OWNER = re.compile(r"(\w+)['’]s ")
_MOST_ALIKE = 20
"""Of an article's names that open with the same letters, so many may be clipped forms."""


def chain_organisations(
    fields: Sequence[str], mentions: list[Mention], type: str, genitives: tuple[str, ...]
) -> list[Chain]:
    """Chain equal names and listed aliases; an acronym or short form joins the one name that it fits.

    A ticker joins the name that it follows.
    """
    by_text: defaultdict[str, list[Mention]] = defaultdict(list)
    named = []
    tickers: dict[str, str] = {}
    text, last_field, last_end = "", -1, 0
    for mention in mentions:
        field, start, end = mention
        is_close = field == last_field and start - last_end <= GAP
        if not is_close or ticker_after(fields[field], last_end) != (start, end):
            text = fields[field][start:end]
            named.append(mention)
        else:
            tickers[text] = fields[field][start:end]
        by_text[text].append(mention)
        last_field, last_end = field, end
    for text, ending in product(list(by_text), genitives):
        if text.endswith(ending) and (stem := text.removesuffix(ending)) in by_text:
            by_text[stem] = sorted(by_text[stem] + by_text.pop(text))
    forms: defaultdict[_Core, list[OrganisationName]] = defaultdict(list)
    found: defaultdict[_Core, list[Mention]] = defaultdict(list)
    # Beside "Acme's Stores", "Acme" has lost its ending to the tagger.
    owners = {owner[1] for text in by_text if "s " in text and (owner := _OWNER.match(text))}
    for text, uses in by_text.items():
        name = parse_organisation(text, type)
        if text in owners and type == "ORG":
            name = name._replace(core=parse_organisation(f"{text}s", type).core)
        forms[name.core or (text,)].append(name)
        found[name.core or (text,)] += uses
    listings = {parse_organisation(text, type).core: ticker for text, ticker in tickers.items()}
    pairs = dict(_short_forms(forms, found, listings, type, body_start(fields)))
    if type == "ORG":
        defined = _bracketed_acronyms(fields, named, type).items()
        pairs |= {short: long for short, long in defined if short in forms and long in forms}
    joined: dict[_Core, _Core] = {}
    for short, long in sorted(pairs.items()):
        while long in joined:
            long = joined[long]
        if short != long:
            found[long] += found.pop(short)
            joined[short] = long
    return [
        Chain(type, _best_name(forms[core], type), Gender.UNKNOWN, sorted(uses))
        for core, uses in found.items()
    ]


def _best_name(forms: list[OrganisationName], type: str) -> str:
    if len(forms) == 1:
        return display_form(forms[0].text, type)
    best = max(
        forms, key=lambda form: (not form.text.isupper(), not form.legal_form, len(form.key), -len(form.text))
    )
    return display_form(best.text, type)


def _bracketed_acronyms(fields: Sequence[str], mentions: list[Mention], type: str) -> dict[_Core, _Core]:
    """The text's own definitions, often from another language: "Kurdistan Workers' Party (PKK)"."""
    pairs = {}
    for before, (field, start, end) in pairwise(mentions):
        if start - before[2] == 2 and before[0] == field and fields[field].startswith("(", start - 1):
            long, short = (
                parse_organisation(fields[field][i:j], type) for i, j in (before[1:], (start, end))
            )
            if short.acronym and len(long.core) > 1 and fields[field].startswith(")", end):
                pairs[short.core] = long.core
    return pairs


def _short_forms(
    forms: dict[_Core, list[OrganisationName]],
    found: dict[_Core, list[Mention]],
    tickers: dict[_Core, str],
    type: str,
    body: tuple[int, int],
) -> list[tuple[_Core, _Core]]:
    """Each name that abbreviates exactly one other, with that other."""
    acronyms = {n.acronym: core for core, names in forms.items() for n in names if n.acronym and not n.listed}
    if not acronyms and type != "ORG":
        return []
    by_opening: defaultdict[str, list[_Core]] = defaultdict(list)
    for core in forms if type == "ORG" else ():
        by_opening[core[0][:3]].append(core)

    def follows(short: _Core, long: _Core) -> bool:
        """A headline shortens a name before the text gives it."""
        return min(found[short])[0] < min(found[long])[0] or max(found[short]) > min(found[long])

    def leads(short: _Core, long: _Core) -> bool:
        """A name that the body gives first is its own: Acme, and then its product Acme Maps."""
        first = min((use for use in found[long] if use[:2] > body), default=None)
        return first is not None and any(body < use[:2] and use < first for use in found[short])

    longer: defaultdict[_Core, set[_Core]] = defaultdict(set)
    for core, names in forms.items():
        fits = set()
        opens_with_acronym = names[0].text.partition(" ")[0].isupper() and not names[0].text.isupper()
        if not opens_with_acronym or core[0] in _NATIONS:
            for short in filter(None, map(acronyms.get, names[0].initials)):
                is_firm = short in tickers or any(form.legal_form for form in forms[short])
                if (len(short[0]) > 2 or follows(short, core)) and (
                    not is_firm or tickers.get(short, "") == tickers.get(core)
                ):
                    fits.add(short)
        if type == "ORG" and len(core) > 1:
            for short in filter(
                forms.__contains__, {core[:-1], core[1:], core[-2:], core[:1], core[-1:]} - {core}
            ):
                is_ending = short == core[-1:] or (short == core[1:] and core[0] in _INSTITUTIONS)
                comes_later = follows(short, core) and (is_ending or not leads(short, core))
                if _is_cut_from(forms[short], names[0], comes_later):
                    fits.add(short)
        for short in by_opening[core[0][:3]][:_MOST_ALIKE]:
            if short != core and follows(short, core) and _is_clipped(forms[short][0], core, core in tickers):
                fits.add(short)
        for short in fits:
            # A firm with its own ticker is not short for one of its units, or for another firm.
            if short not in tickers or tickers[short] == tickers.get(core) or core[-1] in GENERIC["ORG"]:
                longer[short].add(core)
    # Of "Acme Oil" and "Acme Oil Group", the first is itself short for the second.
    longest = {
        short: {core for core in cores if not longer.get(core, set()) & cores}
        for short, cores in longer.items()
    }
    return [(short, cores.pop()) for short, cores in longest.items() if len(cores) == 1]


def _is_cut_from(shorts: list[OrganisationName], whole: OrganisationName, comes_later: bool) -> bool:
    """Goldman for Goldman Sachs, the Brotherhood or the Red Sox; not the Senate for a Senate committee."""
    short = shorts[0]
    words, long = short.core, whole.core
    if words == long[:-1] and long[-1] in GENERIC["ORG"]:
        return long[-1] not in _SUBDIVISIONS and words[0] not in _INSTITUTIONS
    if words == long[1:] and long[0] == "us":
        return True
    if comes_later and whole.key == f"{short.key} of {long[-1]}":  # the House of Lords, then the House
        return True
    if not comes_later or short.acronym or short.listed or not _INSTITUTIONS.isdisjoint(words):
        return False
    if any(form.legal_form for form in shorts):
        return False
    if words == long[-len(words) :]:
        return len(words) == 1 or _DISTINGUISHING.isdisjoint(long[-len(words) - 1 : -len(words)])
    return len(words) == 1 and len(long) <= 3


def _is_clipped(short: OrganisationName, long: _Core, is_quoted: bool) -> bool:
    """SocGen, Man Utd or the Fed. A firm that is quoted with a ticker also goes by any start of its name."""
    if short.listed or short.legal_form or short.core[0] in _INSTITUTIONS:
        return False
    start, whole = "".join(short.core), "".join(long)
    if is_quoted and whole.startswith(start) and (len(start) > 3 or start == long[0]):
        return start != whole
    if short.acronym:
        return False
    parts = [part.lower() for part in _PARTS.findall(short.text)]
    if len(parts) != len(long):
        return (
            len(parts) == 1
            and len(long) == 2
            and len(parts[0]) == 3 < len(long[0])
            and long[0].startswith(parts[0])
        )
    return len(long) > 1 and len("".join(parts)) < len("".join(long)) - 2 and all(map(_shortens, parts, long))


def _shortens(part: str, word: str) -> bool:
    """Its first letters, or some letters from the first to the last."""
    letters = iter(word)
    is_contracted = (part[0], part[-1]) == (word[0], word[-1]) and all(letter in letters for letter in part)
    return word.startswith(part) or (len(part) <= 4 and is_contracted)
