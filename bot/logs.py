"""The log: plain lines, with no secret in them."""

import logging
import re

from bot.errors import StoreError

_SECRETS = re.compile(
    r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+"
    r"|(\btoken['\"]: ?['\"])[^'\"]+"
    r"|(://[^/\s:@]*:)\S+(?=@)"
    r"|(\bpassword=)[^\s&]+"
)


def cause(error: BaseException) -> str:
    """In one line, and without the statement's parameters, which hold what players wrote."""
    error = getattr(error, "orig", None) or error
    return " ".join(str(error).split())[:300] or type(error).__name__


def failed(log: logging.Logger, what: str, error: BaseException) -> None:
    """A traceback is for bugs, and would tell the owner of a full disk nothing."""
    if isinstance(error, StoreError):
        log.error("%s: %s", what, cause(error))
    else:
        log.error("%s", what, exc_info=error)


def without_secrets(text: str, token: str) -> str:
    return _SECRETS.sub(lambda found: f"{found[found.lastindex or 0]}***", text.replace(token, "***"))


class Discreet(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        # discord.py gives a traceback for every connection that fails, though it tries again.
        if record.name == "discord.shard" and record.exc_info and (error := record.exc_info[1]):
            record.msg, record.args, record.exc_info = f"{record.getMessage()} ({cause(error)})", None, None
        return without_secrets(super().format(record), self._token)


def start(level: str, token: str) -> None:
    """`level` is for the bot's own lines. Below a warning, the libraries log whole payloads and statements."""
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet(token))
    logging.basicConfig(level=max(logging.getLevelNamesMapping()[level], logging.WARNING), handlers=[handler])
    logging.getLogger("bot").setLevel(level)
    logging.captureWarnings(True)
