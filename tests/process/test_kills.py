"""A short soak, and proof that a soak can fail."""

import pytest

from tests.process.soak import soak

pytestmark = pytest.mark.slow


async def test_nothing_is_lost_doubled_or_reordered_by_sigkill(tmp_path):
    report = await soak(tmp_path, kills=5)
    assert report.faults == []
    assert report.counts["commands confirmed"] > 30
    assert report.counts["posts found in the history after a kill"] > 0


@pytest.mark.parametrize(
    ("plant", "found"),
    [("blind", "post doubled"), ("careless", "post missing"), ("backwards", "out of order"), ("boastful", "lost")],
)
async def test_the_soak_finds_a_planted_fault(tmp_path, plant, found):
    report = await soak(tmp_path, kills=1, plant=plant)
    assert any(found in fault for fault in report.faults), report
