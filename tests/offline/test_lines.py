import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.offline.lines import Choose, Comment, Dice, Go, Press, Restart, Slash, Submit, Wait, numbered, read_line
from bot.offline.steps import ScriptError


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("", None),
        ("  ? Morag slaps=1", None),
        ("# Round one: begin", Comment("Round one: begin")),
        ("alice: /flee", Slash("alice", "flee", {})),
        ("gm:/gm  pass-time   span:hour ", Slash("gm", "gm pass-time", {"span": "hour"})),
        (
            'a: /attack target:"Big Bertha" willpower:2',
            Slash("a", "attack", {"target": "Big Bertha", "willpower": "2"}),
        ),
        ("zoë: /hero create name:O'Neil", Slash("zoë", "hero create", {"name": "O'Neil"})),
        (r'a: /goad text:"At 5:30, \"dear\" #1 \n \\"', Slash("a", "goad", {"text": 'At 5:30, "dear" #1 \\n \\'})),
        ('a: /goad text:""', Slash("a", "goad", {"text": ""})),
        ("alice: [Same again: Thug]", Press("alice", "Same again: Thug")),
        ("alice: <Thug 1 | Thug 2>", Choose("alice", ("Thug 1", "Thug 2"))),
        (r'alice: {"Team Sports":3 text:"One\nTwo"}', Submit("alice", {"Team Sports": "3", "text": "One\nTwo"})),
        ("alice: {}", Submit("alice", {})),
        ("! dice 5 6 1 | 2 2|4", Dice([5, 6, 1, 2, 2, 4])),
        ("! wait 1d 1h", Wait(90000)),
        ("! restart", Restart(0)),
        ("! down 3d", Restart(259200)),
        ("! thread The Old Gym", Go("thread", "The Old Gym")),
        ('! post "Sports Day"', Go("post", "Sports Day")),
        ("! dm", Go("dm", "")),
    ],
)
def test_each_kind_of_line_is_read(text, meaning):
    assert read_line(text) == meaning


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("alice attacks", "alice: /fight join"),
        ("/attack target:/Thug", "alice: /fight join"),
        (": /flee", "alice: /fight join"),
        ("alice: []", "alice: /fight join"),
        ("alice: /attack target:Big Bertha", "with spaces"),
        ('alice: /attack target:"Big Bertha', "with spaces"),
        ("alice: /attack target:", "with spaces"),
        ("alice: /attack target:A target:B", "twice"),
        ("! dice 101", "1 to 100"),
        ("! dice 0", "1 to 100"),
        ("! dice six", "1 to 100"),
        ("! thread", "Give a name"),
        ("! restart now", "down TIME"),
        ("!", "down TIME"),
        ("! wait soon", r"\d"),
    ],
)
def test_a_line_that_cannot_be_read_says_what_to_write(text, advice):
    with pytest.raises(ScriptError, match=advice):
        read_line(text)


def test_lines_are_numbered_as_an_editor_shows_them():
    assert numbered("a\r\n\r\nb\u2028c\nd") == [(1, "a"), (2, ""), (3, "b\u2028c"), (4, "d")]


@given(st.text(st.characters(exclude_characters="\r\n")))
def test_any_value_survives_quoting(value):
    quoted = value.replace("\\", "\\\\").replace('"', '\\"')
    assert read_line(f'alice: /goad text:"{quoted}" target:Thug').options == {"text": value, "target": "Thug"}
