"""Names, prose and house rules as people type them."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rules import names
from rules.house import HouseRule
from rules.names import clean_name
from rules.refusal import Refused

REGISTER = ["Thug", "Thug 1", "Thug 10", "Zoë O’Hara", "Big Bertha", "Morag", "Moira", "Smith, Minor", "Søren"]


def pick(typed):
    return names.pick(typed, REGISTER, str, "girl")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("THUG", "Thug"),
        ("thug1", "Thug 1"),
        ("  zoe   o'hara ", "Zoë O’Hara"),
        ("Zoe\u0308 O`Hara", "Zoë O’Hara"),
        ("mor", "Morag"),
        ("Ｍｏｒａｇ", "Morag"),
        ("Mo\u200brag", "Morag"),
        ("bertha", "Big Bertha"),
        ("soren", "Søren"),
    ],
)
def test_a_name_matches_whatever_its_case_accents_or_spacing_and_exact_beats_prefix(typed, found):
    assert pick(typed) == found


@pytest.mark.parametrize(
    ("fancy", "plain"), [("O＇Hara", "O'Hara"), ("Sǿren", "Soren"), ("Mary‑Ann", "Mary-Ann"), ("Mary–Ann", "Mary Ann")]
)
def test_every_kind_of_apostrophe_hyphen_and_accent_is_alike(fancy, plain):
    assert names.fold(fancy) == names.fold(plain)


@pytest.mark.parametrize(
    ("typed", "words"), [("mo", "Morag or Moira"), ("Enid", "no girl called “Enid”"), (" ", "no girl")]
)
def test_an_ambiguous_or_unknown_name_is_refused_with_the_candidates(typed, words):
    with pytest.raises(Refused, match=words):
        pick(typed)


def pick_list(typed):
    return names.pick_each(typed, REGISTER, pick, str)


def test_a_list_knows_a_name_with_a_comma_and_takes_nobody_twice():
    assert pick_list("mor, smith, minor,,thug 1") == ["Morag", "Smith, Minor", "Thug 1"]
    with pytest.raises(Refused, match="twice"):
        pick_list("Morag,mor")


def test_a_name_is_one_visible_line_of_up_to_48_characters():
    assert names.clean_name(" Big\n\u202eBertha\x00 ") == "Big Bertha"
    assert names.clean_name("x" * 48) == "x" * 48
    for typed in ("x" * 49, "", " \u200b\u200d", "'-"):
        with pytest.raises(Refused):
            names.clean_name(typed)


def test_prose_keeps_its_paragraphs_up_to_4000_characters():
    assert names.clean_prose("\n*One*\r\n\r\n \n two\x07\nthree\n") == "*One*\n\ntwo\nthree"
    assert len(names.clean_prose("x" * 4000)) == 4000
    with pytest.raises(Refused, match="4,000"):
        names.clean_prose("x" * 4001)


def test_a_long_list_is_cut_short():
    assert [names.listed("ABCDE"[:n], most=3) for n in (0, 1, 3, 5)] == ["", "A", "A, B and C", "A, B and 3 more"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(max_size=20))
@example("Morag\x1b")
def test_any_name_that_is_accepted_is_found_by_what_was_typed(typed):
    try:
        name = names.clean_name(typed)
    except Refused:
        assert not names.fold(names.visible(typed))
    else:
        assert name in names.matches(typed, [*REGISTER, name], str)


@pytest.mark.parametrize(
    ("rule", "good", "value", "bad"),
    [
        (HouseRule("morale", True, ""), " OFF", False, "perhaps"),
        (HouseRule("witches", 2, "", low=1, high=13), "13", 13, "14"),
        (HouseRule("witches", 2, "", low=1, high=13), " 1 ", 1, "two"),
        (HouseRule("ends", "attack", "", ("attack", "hit")), "Hit", "hit", "never"),
    ],
)
def test_a_house_rule_reads_its_own_values_and_no_others(rule, good, value, bad):
    assert rule.read(good) == value
    with pytest.raises(Refused):
        rule.read(bad)


def test_a_flag_keeps_its_tags_and_stray_ones_go():
    scotland = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    assert clean_name(f"Morag\U000e0067 {scotland}") == f"Morag {scotland}"
