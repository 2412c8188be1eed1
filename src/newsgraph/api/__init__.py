"""The object that :func:`newsgraph.open` returns, a module for each subject.

Methods import their machinery when called, so that a command pays only for what it uses.
"""

from newsgraph.api.evaluating import Evaluating
from newsgraph.api.feeds import Feeds
from newsgraph.api.importing import Importing
from newsgraph.api.research import Research
from newsgraph.api.verdicts import Verdicts
from newsgraph.api.viewing import Viewing


class Newsgraph(Importing, Feeds, Verdicts, Research, Viewing, Evaluating):
    """An open store. Every command of the command line that uses a store is a method here."""
