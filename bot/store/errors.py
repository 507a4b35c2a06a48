"""Trouble with the database that its owner can mend."""


class StoreError(Exception):
    """The message is fit to print without a traceback."""
