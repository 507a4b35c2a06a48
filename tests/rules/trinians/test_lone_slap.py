import pytest

from tests.support.rules_table import Table


@pytest.mark.parametrize(
    ("slaps", "span", "left"), [(1, "minutes", 1), (1, "scene", 0), (2, "scene", 2), (2, "hour", 0)]
)
def test_t22_a_single_slap_from_a_hazard_goes_with_the_scene(slaps, span, left):
    table = Table(fight=False)
    table.character("Morag", join=False)
    for _ in range(slaps):
        table.hazard("Morag", result="slapped")
    table.pass_time(span)
    assert table["Morag"].slaps == left
