"""House rules: the rulings that a GM can change for a campaign."""

from msgspec import Struct

from rules.names import fold, pick_word
from rules.options import Value
from rules.refusal import Refused, within

TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class HouseRule(Struct, frozen=True):
    name: str
    default: Value
    about: str
    words: tuple[str, ...] = ()
    low: int = 0
    high: int = 0

    @property
    def accepts(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        return " or ".join(self.words) if self.words else f"a number from {self.low} to {self.high}"

    def read(self, typed: str) -> Value:
        if self.words:
            return pick_word(typed, self.words, f"value of {self.name}")
        try:
            if isinstance(self.default, bool):
                return TRUTHS[fold(typed)]
            return within(int(typed), self.low, self.high, self.name)
        except (KeyError, ValueError):
            raise Refused(f"{self.name} takes {self.accepts}.") from None
