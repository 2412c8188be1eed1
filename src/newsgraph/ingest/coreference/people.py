"""Chains of people: full names first, then the bare names that lean on them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from newsgraph.ingest.coreference.bare_names import BareNames
from newsgraph.ingest.coreference.chain import Chain, Mention
from newsgraph.ingest.coreference.cues import Cue, Grammar, Pronouns, read_mention
from newsgraph.ingest.coreference.full_names import join_forms
from newsgraph.ingest.coreference.genitives import drop_genitives
from newsgraph.ingest.coreference.person import Person
from newsgraph.ingest.tagger.glued_names import unglue
from newsgraph.model import Gender
from newsgraph.names import PersonName, display_form, parse_person
from newsgraph.names.frequency import is_given_name
from newsgraph.names.nobility import RANKS
from newsgraph.names.people import PARTICLES

_TITLED = {1: Gender.TITLED_MALE, -1: Gender.TITLED_FEMALE}


def chain_people(fields: Sequence[str], mentions: list[Mention], grammar: Grammar) -> list[Chain]:
    """Chain the person mentions of one article, given in reading order."""
    read = [read_mention(fields[field], start, end, grammar) for field, start, end in mentions]
    names, cues = [name for name, _ in read], [cue for _, cue in read]
    unglue(names)
    if grammar.genitives:
        drop_genitives(fields, mentions, names, grammar.genitives)
    body = len(fields) - 1
    _share_surnames(fields, mentions, names, cues, grammar)
    full: defaultdict[tuple[object, ...], Person] = defaultdict(Person)
    bare: defaultdict[str, list[int]] = defaultdict(list)
    for position, name in enumerate(names):
        if len(name.core) < 2 and not name.style:
            bare[name.surname or name.text].append(position)
            continue
        if name.core[1:2] == ("of",):  # the Princess of Ely is not the Prince
            cues[position] = Cue(RANKS.get(name.core[0].title(), 0))
        person = full[name.words, name.suffix, name.style]
        person.add(position, cues[position])
        if name not in person.forms:
            person.forms.append(name)
        if position < person.first and mentions[position][0] == body:
            person.first = position
    people = join_forms(full.values())
    if bare:
        people += BareNames(fields, mentions, names, cues, people, grammar).resolve(bare)

    pronouns = Pronouns(fields, mentions, grammar)
    chains = []
    for person in people:
        positions = sorted(person.positions)
        name = person.best_form(names) if person.forms else names[positions[0]]
        field, start, end = mentions[positions[0]]
        printed = display_form(f"{name.printed_style} {name.text}" if name.style else name.text)
        gender = _TITLED.get(person.titled_gender) or Gender(person.gender or pronouns.vote(positions))
        chains.append(
            Chain("PERSON", printed or fields[field][start:end], gender, [mentions[p] for p in positions])
        )
    return chains


def _share_surnames(
    fields: Sequence[str],
    mentions: Sequence[Mention],
    names: list[PersonName],
    cues: Sequence[Cue],
    grammar: Grammar,
) -> None:
    """Complete the first of "Ana and Tom Roe", unless the article knows an Ana otherwise."""
    known: set[str] | None = None
    met = set()
    for position, (field, _, end) in enumerate(mentions[:-1]):
        name = names[position]
        if len(name.core) != 1 or (field, name.core) in met:
            continue
        met.add((field, name.core))
        other, (other_field, start, _) = names[position + 1], mentions[position + 1]
        if other_field != field or start - end > 5 or fields[field][end:start] not in grammar.joiners:
            continue
        if known is None:
            known = {
                w
                for n, cue in zip(names, cues, strict=True)
                for w in n.core
                if n.core[1:] or n.style or cue.office
            }
        is_plain = len(other.core) == 2 or (len(other.core) > 2 and other.core[1] in PARTICLES)
        is_couple = (
            is_plain and name.surname not in known and all(map(is_given_name, (name.surname, other.given)))
        )
        if is_couple or (name.text in RANKS and other.core[1:2] == ("of",)):
            names[position] = parse_person(f"{name.text} {other.text.partition(' ')[2]}")
