"""Titles of nobility, which are names in themselves: "Duchess of Ely" is neither Ely nor the Duke of Ely."""

from __future__ import annotations

from newsgraph.language.profiles import Profile, profiles

RANKS = {
    **dict.fromkeys(
        ["King", "Prince", "Duke", "Earl", "Count", "Marquess", "Marquis", "Viscount", "Baron"], 1
    ),
    **dict.fromkeys(
        ["Queen", "Princess", "Duchess", "Countess", "Marchioness", "Viscountess", "Baroness"], -1
    ),
}
"""The gender of each rank."""

PEERAGE = rf"(?:{'|'.join(RANKS)}) of [A-Z][a-z]+"
"""A pattern for a rank with its place."""


def royal_titles(language: Profile) -> dict[str, str]:
    """Each word of a language's ``royal``, as it stands in a name: "rey Felipe", "Papst Franziskus".

    A name is parsed without its language, and the small letter tells a king from Rey Soto. A title that has a
    capital and is a common surname too cannot be told apart, and so is put into English.
    """
    has_capitals = "royal" in language.words("capitalised")
    titles = {}
    for word, english in language.meanings("royal").items():
        is_english = word == english or word in language.words("also_surnames")
        titles[word] = english.capitalize() if is_english else word.capitalize() if has_capitals else word
    return titles


FOREIGN_STYLES = {
    title: english.capitalize()
    for language in profiles().values()
    for word, title in royal_titles(language).items()
    if title.lower() != (english := language.meanings("royal")[word])
}
"""The English for each of those titles."""
