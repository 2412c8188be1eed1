"""Whom a bare surname or given name stands for."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from newsgraph.ingest.coreference.chain import Mention, body_start
from newsgraph.ingest.coreference.cues import Cue, Grammar, Pronouns
from newsgraph.ingest.coreference.parameters import PARAMETERS
from newsgraph.ingest.coreference.person import Person
from newsgraph.names import PersonName, fold
from newsgraph.names.frequency import is_given_name, log_frequency
from newsgraph.names.grades import NICKNAME, SOUND, grade_given, grade_spelling
from newsgraph.names.lexicon import GIVEN_GENDER

_ELIDED = re.compile(r" [a-z]['’](\w+)")


class BareNames:
    """Decides between the people of one article who answer to a single word."""

    def __init__(
        self,
        fields: Sequence[str],
        mentions: Sequence[Mention],
        names: Sequence[PersonName],
        cues: Sequence[Cue],
        people: Sequence[Person],
        grammar: Grammar,
    ) -> None:
        self._fields, self._mentions, self._names, self._cues = fields, mentions, names, cues
        self._grammar, self._pronouns = grammar, Pronouns(fields, mentions, grammar)
        self._surnames: defaultdict[str, list[Person]] = defaultdict(list)
        self._other_words: defaultdict[str, list[Person]] = defaultdict(list)
        for person in people:
            surnames, other_words = _short_forms(person.forms, grammar)
            for word in surnames:
                self._surnames[word].append(person)
            for word in other_words:
                self._other_words[word].append(person)

    def resolve(self, uses: dict[str, list[int]]) -> list[Person]:
        """Give each word's mentions to their people; return the chains of those left undecided."""
        undecided: list[Person] = []
        # Given names first: who is called by theirs is less likely to be meant by the family's name.
        for word in sorted(uses, key=self._surnames.__contains__):
            positions = uses[word]
            candidates = self._rivals(word)
            if candidates and len(candidates) <= PARAMETERS.max_candidates:
                positions = self._assign(word, positions, candidates)
            undecided += self._leave(positions)
        return undecided

    def _rivals(self, word: str) -> list[Person]:
        if word in self._surnames:
            # Where the surname comes first (Xi Jinping) or before another (García Márquez), it competes.
            is_settled = word in GIVEN_GENDER or self._grammar.goes_by_first_surname
            others = [] if is_settled else self._other_words.get(word, [])
            return self._surnames[word] + others[: PARAMETERS.max_candidates + 1]
        if word in self._other_words:
            return self._other_words[word]
        indexed = len(self._surnames) + len(self._other_words)
        if len(word) < PARAMETERS.variant_length or indexed > PARAMETERS.max_typo_search:
            return []
        near = [
            person
            for index in (self._surnames, self._other_words)
            for other, people in index.items()
            if other[0] == word[0]
            and (other[1:2] == word[1] or other[-1] == word[-1])
            and _is_near(word, other, index is self._surnames)
            for person in people
        ]
        return list(dict.fromkeys(near))

    def _assign(self, word: str, positions: list[int], candidates: list[Person]) -> list[int]:
        is_surname = word in self._surnames
        plain = [position for position in positions if self._names[position].suffix != "jr"]
        if 0 < len(plain) < len(positions):  # where the son is "Ray Jr.", a plain "Ray" is not he
            elders = [candidate for candidate in candidates if not candidate.is_junior]
            left = self._assign(word, sorted(set(positions) - set(plain)), candidates)
            return left + (self._assign(word, plain, elders) if elders else plain)
        if plain and self._means_someone_unnamed(word, positions, candidates):
            return positions
        left = []
        for position in positions:
            fitting = self._fitting(position, candidates)
            if len(fitting) > 1:
                fitting = self._narrow(position, fitting)
            if len(fitting) == 1:
                fitting[0].add(position, self._cues[position])
                fitting[0].by_given_name |= not is_surname and word in GIVEN_GENDER
            else:
                left.append(position)
        if left and len(candidates) > 1:
            return self._assign_to_main_referent(positions, left, candidates)
        return left

    def _means_someone_unnamed(self, word: str, positions: list[int], candidates: list[Person]) -> bool:
        """A president needs no given name, and is not the relative whom the article names in full."""
        introduced = min([candidate.first for candidate in candidates])
        is_side_figure = all(
            candidate.is_kin or candidate.by_given_name or candidate.is_junior for candidate in candidates
        )
        if positions[0] > introduced and not is_side_figure:
            return False
        offices = {self._cues[position].office for position in positions} - {""}
        is_other_office = bool(offices) and not any(offices & candidate.offices for candidate in candidates)
        if is_other_office and is_side_figure:
            return True
        if introduced > len(self._mentions):
            return False
        opening = body_start(self._fields)
        early = [p for p in positions if p < introduced and self._mentions[p][:2] > opening]
        if not early:
            return False
        is_named_once = all(len(candidate.positions) == 1 for candidate in candidates)
        if word not in self._surnames:  # "Obama" before a mis-tagged "Obama Administration"
            return is_named_once and len(early) >= PARAMETERS.early_mentions and not is_given_name(word)
        is_frequent = len(early) >= PARAMETERS.early_mentions_alone
        if (is_named_once and is_frequent) or all(map(self._is_relative, candidates)):
            return True
        if is_other_office and any(self._cues[position].office for position in early):
            return True
        gender = sum(self._cues[position].gender for position in early)
        if not gender and len(early) >= PARAMETERS.early_mentions:
            gender = self._pronouns.vote(early)
        return all(gender * candidate.gender < 0 for candidate in candidates)

    def _is_relative(self, person: Person) -> bool:
        if person.is_kin or person.is_junior:
            return True
        field, _, end = self._mentions[min(person.first, max(person.positions))]
        return self._grammar.kin_after.match(self._fields[field], end) is not None

    def _fitting(self, position: int, candidates: list[Person]) -> list[Person]:
        gender, suffix = self._cues[position].gender, self._names[position].suffix
        if gender:
            candidates = [candidate for candidate in candidates if candidate.gender * gender >= 0]
        if suffix:
            candidates = [
                candidate
                for candidate in candidates
                if any(form.suffix == suffix for form in candidate.forms)
            ]
        return candidates

    def _narrow(self, position: int, candidates: list[Person]) -> list[Person]:
        """Those whom the mention's title, its place in the text or a pronoun points to."""
        cue = self._cues[position]
        if cue.office:
            candidates = [
                candidate for candidate in candidates if cue.office in candidate.offices
            ] or candidates
        if cue.gender:
            candidates = [
                candidate for candidate in candidates if candidate.gender == cue.gender
            ] or candidates
        candidates = [candidate for candidate in candidates if candidate.first < position] or candidates
        if len(candidates) > 1 and {candidate.gender for candidate in candidates} == {1, -1}:
            gender = self._pronouns.after(position)
            candidates = [candidate for candidate in candidates if candidate.gender == gender] or candidates
        return candidates

    def _assign_to_main_referent(
        self, positions: list[int], left: list[int], candidates: list[Person]
    ) -> list[int]:
        """Reporters keep a shared surname for one person, and call the others something longer."""
        plain = {position for position in positions if not self._names[position].suffix}
        won = Counter(
            {n: sum(p in plain for p in candidate.positions) for n, candidate in enumerate(candidates)}
        )
        (best, most), (_, second) = won.most_common(2)
        # Whoever is named first may be the subject, even as "the daughter of".
        opener = min(candidates, key=lambda candidate: candidate.first)
        principals = [
            candidate
            for candidate in candidates
            if not (candidate.by_given_name or (candidate is not opener and self._is_relative(candidate)))
        ]
        named = sorted(len(candidate.positions) for candidate in principals)
        if len(named) > 1 and named[-1] >= PARAMETERS.mention_ratio * named[-2]:
            principals = [candidate for candidate in principals if len(candidate.positions) == named[-1]]
        if most >= PARAMETERS.resolved_mentions and most >= PARAMETERS.resolved_ratio * second:
            referent = candidates[best]
        elif len(principals) == 1 and (not most or (principals[0] is candidates[best] and not second)):
            referent = principals[0]
        else:
            return left
        # Straight after a candidate's own mention, the word may well be theirs.
        doubtful = {
            position + 1
            for candidate in principals
            if candidate is not referent
            for position in candidate.positions
        }
        still_left = []
        for position in left:
            if self._fitting(position, [referent]) and position not in doubtful:
                referent.add(position, self._cues[position])
            else:
                still_left.append(position)
        return still_left

    def _leave(self, positions: list[int]) -> list[Person]:
        """One chain for the word, but Mr. apart from Mrs. and Jr. apart from the rest."""
        both = {1, -1} <= {self._cues[position].gender for position in positions}
        chains: defaultdict[tuple[int, str], Person] = defaultdict(Person)
        for position in positions:
            cue = self._cues[position]
            chains[cue.gender if both else 0, self._names[position].suffix].add(position, cue)
        return list(chains.values())


def _short_forms(forms: list[PersonName], grammar: Grammar) -> tuple[set[str], set[str]]:
    """The surnames of one person's full names, and the other single words that they may be called by."""
    surnames = {form.surname for form in forms}
    if grammar.goes_by_first_surname:
        doubles = [form.core[-2:] for form in forms if form.middle and _is_surname(form.middle[-1])]
        surnames = surnames - {second for _, second in doubles} | {first for first, _ in doubles}
    words = {word for form in forms for word in (*form.core, form.nickname) if len(word) > 1}
    words.update(fold(word) for form in forms for word in _ELIDED.findall(form.text))
    for form in forms:
        if len(form.words) > 2:  # Jongun for Jong Un, and JFK
            words |= {"".join(form.words[-2:]), "".join([word[0] for word in form.core])}
    return surnames, words - surnames


def _is_surname(word: str) -> bool:
    return len(word) > 1 and not is_given_name(word)


def _is_near(word: str, other: str, is_surname: bool) -> bool:
    if not is_surname:
        return grade_given(word, other) >= NICKNAME
    if word in GIVEN_GENDER or word == other + "s":  # "the Clintons"
        return False
    grade = grade_spelling(word, other)
    is_long = len(word) + len(other) >= PARAMETERS.sound_total_length
    return grade > NICKNAME or (grade >= SOUND and is_long and not all(map(log_frequency, (word, other))))
