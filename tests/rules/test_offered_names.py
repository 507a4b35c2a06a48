"""Other people's code imports the released names of `rules`, so offered-names.txt may only grow."""

import pkgutil
from pathlib import Path

NAMES = (Path(__file__).parent / "offered-names.txt").read_text(encoding="utf-8").split()


def imports(name):
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


def test_every_offered_name_still_imports():
    assert NAMES
    assert [name for name in NAMES if not imports(name)] == []
