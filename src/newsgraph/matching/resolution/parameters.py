"""The resolver's fixed numbers, and where each comes from. What a user may set is in ``settings``.

- Learned: the pair classifiers' trees, in people.json and organisations.json. No number here is learned.
- Tuned: chosen by hand against scores on development data: the John Smith corpus and AllSides.
- Assumed: set by judgement, with development data in view but no recorded search.
"""

from dataclasses import dataclass
from typing import Annotated, TypeVar

T = TypeVar("T")
Tuned = Annotated[T, "tuned"]
Assumed = Annotated[T, "assumed"]


@dataclass(frozen=True)
class Parameters:
    """Sizes of names are in articles. A word's share is the share of distinct full names that hold it."""

    # The corpus and its frequencies
    type_vote_ratio: Assumed[int] = 5  # a type with this many times the votes overrides a name's tag
    unseen_votes: Assumed[float] = 0.05  # added to those for each type
    cue_weight: Assumed[float] = 0.8  # of the cues' log-likelihood, as they are not independent
    unfamiliar_odds: Tuned[float] = 2.5  # log-odds against a person with no known given name or personal cue,
    undoubted_share: Tuned[float] = 0.7  # unless it has this share of the votes, and no other type's cue
    max_co_mentions: Assumed[int] = 128  # for each article; keeping all would be quadratic
    prior_names: Assumed[int] = 5_000  # pseudo-counts from news at large, which smooth a small corpus
    min_word_share: Assumed[float] = 1e-5
    idf_smoothing: Assumed[int] = 10  # documents added to the count
    context_sample: Assumed[int] = 60  # the chains behind a group's vector, spread evenly over it

    # Blocking
    block_window: Assumed[int] = 12  # a name meets this many alphabetical neighbours in its block,
    block_frequent: Assumed[int] = 4  # and this many of the most frequent, whose typos sort anywhere
    namesakes_compared: Assumed[int] = 4  # the largest bearers of a name meet all those of a variant,
    namesake_ratio: Assumed[int] = 200  # but one with this many times fewer articles than another meets none
    list_names: Assumed[int] = 500  # two names seen only in articles with more names are not compared

    # Conflicts and features
    established_size: Assumed[int] = 10  # a form this frequent is no typo or passing abbreviation
    title_agreement: Assumed[float] = 0.8  # the mean sign past which titles fix a reference's gender
    kin_articles: Assumed[int] = 5  # X and X Jr. are two if they share this many articles,
    kin_share: Assumed[float] = 0.5  # and this share of the rarer one's
    days_compared: Assumed[int] = 20
    plain_score: Assumed[float] = 0.96  # two names of organisations or places that score this alone
    plain_odds: Assumed[float] = 1.5  # have at least these log-odds
    refit_penalty: Assumed[float] = 2  # the L2 penalty of the refit to verdicts

    # Clustering
    rare_size: Assumed[int] = 3  # rarer names are clustered last
    bridge_size_ratio: Assumed[int] = 2  # a name this many times as frequent reconciles its variants
    middle_size_ratio: Assumed[int] = 8  # and this many times, their middle names
    ambiguous_probability: Assumed[float] = 0.5  # from here a short name may stand for a longer one,
    ambiguous_size_ratio: Assumed[int] = 3  # unless it is over this many times as frequent
    ambiguous_prior_power: Assumed[float] = 0.5  # of the size of each cluster that it may stand for

    # Names that articles define as each other's. A shared chain weighs 1, and a definition 5 or 10.
    called_share: Assumed[float] = 0.75  # of the weight behind a name that one entity must have,
    called_per_article: Tuned[float] = 0.15  # which is at least this for each article with the name alone,
    usually_shortened: Assumed[float] = 0.5  # a third of that if so many of the entity's articles shorten it,
    often_shortened: Tuned[int] = 30  # and they are this many;
    defined_per_article: Assumed[float] = 0.02  # or this for a person or an acronym,
    defined_person: Assumed[int] = 10  # and for a person this in all
    shared_per_article: Tuned[float] = 0.5  # a name with this for each, but no such entity, is shared out,
    shared_weight: Assumed[int] = 3  # if that is this much in all;
    abroad_share: Tuned[float] = 0.3  # so is a body with this share of chains outside its commonest country,
    abroad_chains: Assumed[int] = 2  # if they are this many.
    nil_per_shared: Assumed[float] = 0.2  # of the prior, for an entity that no article names in full

    # Namesakes
    unique_log_share: Tuned[float] = -6.0  # a name this improbable (log10) has one bearer,
    common_log_share: Tuned[float] = -4.0  # and one this probable is as common as John Smith
    namesake_cosine: Tuned[float] = 0.025  # the mean cosine that joins two groups of such a common name
    famous_chains: Assumed[int] = 15  # a main cluster this large takes in a stray one
    stray_cosine: Tuned[float] = 0.04  # that has this mean cosine
    stray_neighbours: Assumed[int] = 3  # with this many of its nearest chains,
    stray_size_power: Assumed[float] = 0.25  # a bar that rises with this power of the stray's size
    namesake_sample: Assumed[int] = 400  # the chains clustered; the others join the nearest cluster
    # Of words, topic and co-mentions. Roles stand beside a name, and outlast topics.
    namesake_weights: Assumed[tuple[float, float, float]] = (0.6, 0.3, 0.1)
    usual_role: Assumed[float] = 0.25  # of the roles in a group, for a smaller group to join it by that
    posts: Assumed[int] = 8  # a name's commonest roles with an employer are compared,
    post_chains: Assumed[int] = 3  # if each is in this many chains.
    post_days: Assumed[int] = 30  # Two that overlap by this long are two people's,
    post_likeness: Tuned[float] = 0.33  # if their cosine is under this share of that within each,
    shared_roles: Tuned[float] = 0.15  # and the parts' roles overlap by no more than this
    minority_title_share: Assumed[float] = 0.2  # Mrs. among Mr. is an error if it is rarer than this

    # Bare names, such as "Clinton"
    bare_posterior: Assumed[float] = 0.9  # what the best candidate needs
    bare_candidates: Assumed[int] = 4
    quarter_days: Assumed[int] = 91
    near_quarters: Assumed[int] = 2  # a use of the word this many quarters away counts
    near_weight: Assumed[float] = 0.5  # for this, divided by the gap;
    distant_weight: Assumed[float] = 0.05  # a further or undated one for this
    surname_weight: Assumed[float] = 0.25  # having the surname, against being called by it alone
    same_article_boost: Assumed[int] = 30  # for a candidate whom the article names in full
    nil_bare: Tuned[float] = 0.04  # an unknown person's least prior, where a known one has 1 for each story;
    nil_per_word_share: Assumed[int] = 500  # it grows with the word's share,
    nil_per_bare_story: Assumed[float] = 0.02  # and with each other story that prints it alone
    nil_per_office: Assumed[float] = 0.15  # an unnamed holder of an office, for each use by the known ones,
    nil_office: Assumed[float] = 1.0  # and this besides
    context_slope: Assumed[int] = 40  # log-odds for each unit of cosine
    neutral_cosine: Assumed[float] = 0.04  # neither helps nor harms
    max_cosine: Assumed[float] = 0.12  # somebody in the news for years fits no article better
    gender_clash: Assumed[float] = -1.2  # a chain's gender times a candidate's mean; only a title gets there
    mononym_word_share: Assumed[float] = 1e-4  # at most
    mononym_story_ratio: Assumed[int] = 2  # stories that print it alone, for each that gives it a full name
    mononym_chains: Assumed[int] = 4  # from this many, one must have a gender,
    mononym_mentions: Assumed[float] = 1.5  # or they must average this many mentions

    # What the store keeps
    fuller_share: Assumed[float] = 0.33  # of its usual name's articles, for an organisation to show a longer
    recorded_probability: Assumed[float] = 0.1  # pairs from here up, for `explain` and `review`
    recorded_conflict_size: Assumed[int] = 5  # conflicts between names this frequent
    look_alike: Assumed[float] = 0.8  # the Levenshtein similarity from which such a conflict is recorded,
    look_alike_block: Assumed[int] = 500  # unless such pairs make a block of more names than this
    similar_context: Assumed[float] = 0.06  # the cosine from which a merge's reason cites the context

    # Across languages, where only names, company and dates carry.
    foreign_company: Assumed[float] = 0.03  # the cosine of company that supports one person
    foreign_days: Assumed[int] = 3  # or else the days between two spellings, at most
    transliterated_odds: Assumed[float] = 4.0  # the least log-odds of two spellings with such support
    foreign_stand_in: Assumed[float] = 0.7  # the cosine of words or topics, for each unit of company's
    foreign_frequency: Assumed[float] = 0.75  # a commoner name is one bearer's only with company in common


PARAMETERS = Parameters()
