"""Chains of organisations, or of places."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from newsgraph.ingest.coreference.chain import Chain, Mention
from newsgraph.names import BodyName, display_form, parse_body
from newsgraph.names.compare_bodies import GENERIC
from newsgraph.names.lexicon import word_set

_Core = tuple[str, ...]
_SUBDIVISIONS = word_set("bodies", "subdivision")


def chain_bodies(fields: Sequence[str], mentions: list[Mention], type: str) -> list[Chain]:
    """Chain equal names and listed aliases; an acronym or short form joins the one name that it fits."""
    by_text: defaultdict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_text[fields[mention[0]][mention[1] : mention[2]]].append(mention)
    forms: defaultdict[_Core, list[BodyName]] = defaultdict(list)
    found: defaultdict[_Core, list[Mention]] = defaultdict(list)
    for text, uses in by_text.items():
        name = parse_body(text, type)
        forms[name.core or (text,)].append(name)
        found[name.core or (text,)] += uses
    for short, long in _short_forms(forms, type):
        if short in found and long in found:
            found[long] += found.pop(short)
    return [Chain(type, _best_name(forms[core], type), 0, sorted(uses)) for core, uses in found.items()]


def _best_name(forms: list[BodyName], type: str) -> str:
    if len(forms) == 1:
        return display_form(forms[0].text, type)
    best = max(forms, key=lambda form: (not form.text.isupper(), not form.legal_form, len(form.key)))
    return display_form(best.text, type)


def _short_forms(forms: dict[_Core, list[BodyName]], type: str) -> list[tuple[_Core, _Core]]:
    """Each name that abbreviates exactly one other, with that other."""
    acronyms = {name.acronym: core for core, names in forms.items() for name in names if not name.listed}
    acronyms.pop("", None)
    longer: defaultdict[_Core, set[_Core]] = defaultdict(set)
    for core, names in forms.items():
        if len(core) < 2:
            continue
        for letters in names[0].initials.intersection(acronyms):
            longer[acronyms[letters]].add(core)
        if type == "ORG":
            if core[-1] in GENERIC[type] and core[:-1] in forms and core[-1] not in _SUBDIVISIONS:
                longer[core[:-1]].add(core)
            if core[0] == "us" and core[1:] in forms:
                longer[core[1:]].add(core)
    return sorted((short, cores.pop()) for short, cores in longer.items() if len(cores) == 1)
