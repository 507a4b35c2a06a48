"""Trouble with the database that its owner can mend."""


class StoreError(Exception):
    """Trouble with the database, whose message is fit to print without a traceback."""


class Unavailable(StoreError):
    """The disk or the server failed. Players may read the message; `orig`, which can name a host, is for the log."""

    def __init__(self, reason: str, orig: BaseException) -> None:
        super().__init__(f"I cannot write in my register just now: {reason}.")
        self.reason, self.orig = reason, orig
