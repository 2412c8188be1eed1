"""The errors that a user can act on."""


class NewsgraphError(Exception):
    """Bad input or a bad state. The message names the cause; the command line prints it as it is."""


class StoreError(NewsgraphError):
    """The store cannot be opened, read or written just now (locked, disk full, not ours)."""
