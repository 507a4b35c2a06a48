import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image, ImageChops

from bot.voice.picture import alt_text, draw, fonts, lettering
from bot.voice.picture.ground import huddles
from bot.voice.picture.page import WIDTH
from bot.voice.picture.register import lay_out
from bot.voice.picture.runs import clusters, legible, runs
from bot.voice.picture.sides import badges
from rules import limits
from rules.sskiller import damage, sheets
from rules.view import Board, Row

pytestmark = [pytest.mark.slow, pytest.mark.pictures]

PARTS = ("head", "torso", "left_arm", "right_arm", "left_leg", "right_leg")
LEVELS = ("none", "W", "I", "K", "D")
WELL = dict.fromkeys(PARTS, "none")
BUNTY = Row(name="Bunty", side="Girls", player=1, gauges={"WP": 7})
THUG = Row(name="Thug", side="Enemies", player=None)


def board(*rows, **changes):
    plain = Board(title="Gym", game="Any", phase="declare", round=2, pace="brisk", paused=False, winner=None, rows=[])
    return replace(plain, rows=list(rows), **changes)


def words(shown):
    return [piece.text for piece in lay_out(shown).written]


def differ_in_grey_on_a_phone(one, other):
    one, other = (Image.open(BytesIO(draw(shown))).convert("L").reduce(2) for shown in (one, other))
    return one.size != other.size or sum(ImageChops.difference(one, other).histogram()[80:]) >= 15


def forget_fonts():
    for cached in (fonts._installed, fonts.face_for, lettering.width, lettering.strokes):
        cached.cache_clear()


@pytest.fixture(autouse=True)
def system_fonts(tmp_path, monkeypatch):
    """An empty folder in place of the machine's fonts."""
    monkeypatch.setattr(fonts, "FOLDERS", [str(tmp_path)])
    forget_fonts()
    yield tmp_path
    forget_fonts()


def install(folder, letters):
    """A font in which each of the letters is a solid triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((300, 700))
    pen.lineTo((600, 0))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "triangle"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, letters), "triangle"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "triangle": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (600, 0), "triangle": (600, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Triangles", "styleName": "Regular"})
    builder.setupPost()
    builder.save(folder / "Triangles.ttf")


def test_the_register_gives_everyone_in_order_with_her_state():
    bunty = replace(BUNTY, wounds=["Battered"], marks=["bandaged"], gauges={"WP": 7, "ME": 2}, awaited=True)
    written = words(board(replace(THUG, down=True), bunty))
    wanted = ["Thug", "DOWN", "WP 7", "Bunty", "AWAITED", "Battered", "bandaged", "ME 2"]
    assert [text for text in written if text in wanted or text.startswith("WP")] == wanted


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"paused": True}, "Paused"),
        ({"phase": "over", "winner": "Girls", "paused": True}, "Won by Girls"),
        ({"phase": "over"}, "Over, with no winner"),
        ({"phase": "setup", "round": 0}, "Not yet begun"),
        ({}, "Nobody has joined"),
    ],
)
def test_the_picture_and_its_alt_text_say_how_the_fight_stands(changes, said):
    assert said in " ".join(words(board(**changes)))
    assert said in alt_text(board(**changes))


def test_every_state_of_a_combatant_can_be_told_apart_in_grey_on_a_phone():
    states = [{}, {"awaited": True}, {"down": True}, {"gone": True}, {"side": "Enemies"}, {"gauges": {"WP": 6}}]
    states += [{"wounds": ["1 slap"]}, {"marks": ["surprised"]}, {"position": 0}]
    ally = replace(BUNTY, name="Dot")
    for one, other in combinations(states, 2):
        assert differ_in_grey_on_a_phone(*(board(replace(BUNTY, **state), ally, THUG) for state in (one, other)))


@pytest.mark.parametrize("part", PARTS)
def test_every_level_of_damage_can_be_told_apart_in_grey_on_a_phone(part):
    # Her hurt ally keeps the key on the page, so that only the chart differs.
    ally = replace(THUG, body=WELL | {"head": "W"})
    for levels in combinations(LEVELS, 2):
        assert differ_in_grey_on_a_phone(*(board(replace(BUNTY, body=WELL | {part: each}), ally) for each in levels))


def test_a_hundred_sides_have_a_hundred_letters_whatever_the_order_of_turns():
    rows = [replace(THUG, side=f"House {n}") for n in range(limits.COMBATANTS)]
    assert len({badge.letter for badge in badges(rows).values()}) == limits.COMBATANTS
    assert badges(rows) == badges(rows[::-1])


def test_those_who_share_a_spot_stand_together_and_the_gone_stand_nowhere():
    rows = [replace(THUG, position=feet) for feet in (30, -15, 30)] + [replace(THUG, position=90, gone=True)]
    assert [(each.label, [n for n, _ in each.members]) for each in huddles(rows)] == [("−15", [2]), ("30", [1, 3])]
    assert "Where they stand" in words(board(*rows))
    assert "Where they stand" not in words(board(THUG))


def test_a_long_name_is_wrapped_whole_and_a_wider_one_keeps_its_number():
    name = "The Honourable Araminta Featherstonehaugh-Smythe"
    assert name in " ".join(words(board(replace(BUNTY, name=name))))
    [cut] = [text for text in words(board(replace(BUNTY, name="W" * 45 + " 12"))) if "…" in text]
    assert cut.endswith("W 12")


def assert_tidy(shown):
    page = lay_out(shown)
    boxes = [
        (text, x, middle - pen.size * 0.4, x + lettering.width(text, pen), middle + pen.size * 0.4)
        for text, x, middle, pen, _ in page.written
        if text
    ]
    assert [box for box in boxes if box[1] < 0 or box[2] < 0 or box[3] > WIDTH or box[4] > page.y] == []
    pairs = combinations(boxes, 2)
    assert [(a, b) for a, b in pairs if a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4]] == []
    assert Image.open(BytesIO(page.png())).size == (WIDTH, page.y)
    assert len(alt_text(shown)) <= 1024


NAMES = st.text(max_size=limits.NAME) | st.text("Wi é李ש\u0301\u200d🔥(1\n", min_size=30, max_size=limits.NAME)
ROWS = st.builds(
    Row,
    name=NAMES,
    side=NAMES | st.just("Girls"),
    player=st.none() | st.just(1),
    wounds=st.lists(NAMES, max_size=2),
    marks=st.lists(NAMES, max_size=2),
    gauges=st.dictionaries(st.sampled_from(["WP", "ME", "lives"]), st.integers(-1, 30)),
    body=st.none() | st.fixed_dictionaries(dict.fromkeys(PARTS, st.sampled_from(LEVELS))),
    position=st.none() | st.integers(-100_000, 100_000),
    down=st.booleans(),
    gone=st.booleans(),
    awaited=st.booleans(),
)


@settings(derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.lists(ROWS, max_size=14), NAMES, st.none() | NAMES)
def test_no_text_overlaps_or_leaves_the_page(rows, title, winner):
    assert_tidy(board(*rows, title=title, winner=winner))


@pytest.mark.parametrize("apart", [0, 1, 997])
def test_the_largest_fight_fits_with_everyone_on_the_line(apart):
    rows = [
        replace(BUNTY, name=f"{n:W>48}", side=f"{n:M>48}", position=(n - 50) * apart, body=WELL, awaited=True)
        for n in range(limits.COMBATANTS)
    ]
    assert_tidy(board(*rows))
    assert sorted(n for huddle in huddles(rows) for n, _ in huddle.members) == list(range(1, 101))


@pytest.mark.parametrize("name", ["Zoë Łęcka-Nguyễn", "Наташа", "Ελένη"])
def test_accents_cyrillic_and_greek_need_no_system_font(name):
    assert name in words(board(replace(BUNTY, name=name)))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Dot 🔥", "Dot [fire]"),
        ("さくら", "[sa ku ra]"),
        ("김민지", "[gim min ji]"),
        ("שרה 2", "[shin resh he] 2"),
        ("मीरा", "[mii raa]"),
        ("प्रिया", "[pa ri yaa]"),
        ("李", "[U+674E]"),
        ("𝓐𝓶𝔂", "Amy"),
    ],
)
def test_letters_that_no_font_has_are_spelt_out(name, shown):
    assert shown in words(board(replace(BUNTY, name=name)))


def test_a_system_font_draws_what_the_bundled_one_lacks_and_a_damaged_one_is_passed_over(system_fonts):
    install(system_fonts, "李")
    (system_fonts / "Bad.ttf").write_bytes(b"not a font")
    assert legible("Li 李龍") == "Li 李[U+9F8D]"
    assert [run.face.path.stem for run in runs("Li 李")] == ["SourceSansPro-Regular", "Triangles"]
    assert lettering.strokes("Li 李", lettering.Pen(30))[1].image.getextrema() == (0, 255)


@pytest.mark.parametrize(
    ("name", "from_the_left"),
    [
        ("אב 12", ["12", " ", "אב"]),
        ("Dot אב 3", ["Dot ", "3", " ", "אב"]),
        ("אב (Dot)", [")", "Dot", " (", "אב"]),
    ],
)
def test_right_to_left_names_are_put_in_reading_order(system_fonts, monkeypatch, name, from_the_left):
    install(system_fonts, "אב")
    monkeypatch.setattr(fonts, "SHAPING", True)
    assert [run.text for run in runs(name)] == from_the_left


def test_without_raqm_right_to_left_letters_are_turned_round_by_hand(system_fonts, monkeypatch):
    install(system_fonts, "אב")
    monkeypatch.setattr(fonts, "SHAPING", False)
    assert [run.text for run in runs("אב")] == ["בא"]
    assert lettering.strokes("אב", lettering.Pen(30))[0].image.getbbox()


def test_an_emoji_or_an_accented_letter_is_never_cut_in_two():
    scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    whole = ["👩🏽\u200d🔬", "🇬🇧", "🇫🇷", scotland, "e\u0301", "❤\ufe0f", "မာ"]
    assert clusters("".join(whole)) == whole


def test_an_absurdly_long_cluster_is_cut_short():
    assert clusters("e" + "\u0301" * 500 + "x") == ["e" + "\u0301" * 11, "x"]


def test_threads_draw_what_one_would_draw_alone():
    boards = [board(replace(BUNTY, name=f"Zoë {n}", body=WELL, position=n)) for n in range(12)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(draw, boards))
    forget_fonts()
    assert together == [draw(each) for each in boards]


def test_importing_the_picture_loads_neither_pillow_nor_fonttools():
    code = "import sys, bot.voice.picture; print({'PIL', 'fontTools'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_alt_text_tells_all_of_a_small_fight():
    bunty = replace(BUNTY, awaited=True, body=WELL | {"left_arm": "I"}, position=-5)
    assert alt_text(board(bunty, replace(THUG, down=True, wounds=["Trashed"]))) == (
        "Register of Gym: Any, Round 2, brisk pace. Waiting for Bunty. "
        "1. Bunty (Girls), left arm incapacitated, WP 7, at −5 ft. 2. Thug (Enemies), down, Trashed."
    )


def test_the_alt_text_of_a_crowd_says_who_is_awaited_and_counts_those_left_out():
    text = alt_text(board(*(replace(THUG, name=f"Village Lout {n}") for n in range(99)), replace(BUNTY, awaited=True)))
    assert len(text) <= 1024
    assert "Waiting for Bunty." in text
    assert text.endswith(f" and {100 - text.count('Village Lout')} more.")


@pytest.mark.parametrize("location", damage.LOCATIONS)
def test_a_wound_given_by_the_real_rules_shows_on_the_chart(location):
    hero = sheets.make("1", "Aldith", 1, {"skill": 11, "row": 8})
    hero.wounds[location] = 2
    hurt = sheets.row(hero, None, secrets=False)
    ally = replace(THUG, body=WELL | {"head": "W"})
    assert differ_in_grey_on_a_phone(board(hurt, ally), board(replace(hurt, body=WELL), ally))
