"""Whether a thing's name takes "the"."""

from collections.abc import Container

_DETERMINERS = ("the", "a", "an", "my", "her", "his", "their", "our")


def the(name: str, common: Container[str] = ()) -> str:
    """Such as "the spanner", but "Old Faithful" and "Granny's umbrella". `common` nouns always take it."""
    words = name.split() or [name]
    determined = words[0].lower() in _DETERMINERS or words[0].endswith(("'s", "’s"))
    proper = words[0].istitle() and words[-1].istitle() and name.lower() not in common
    return name if determined or proper else f"the {name}"
