"""The exception that refuses a command."""


class Refused(Exception):
    """Says why and what to do instead. The message is plain text: it is escaped whole when shown."""

    def __init__(self, message: str, *, channel: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.channel = channel


def within(value: int, low: int, high: int, what: str) -> int:
    if not low <= value <= high:
        raise Refused(f"{what} must be from {low} to {high}, not {value}.")
    return value
