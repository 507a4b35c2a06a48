"""The benchmarks, at a tiny size, do the work that they claim and report it rightly. No real timing is judged."""

import sqlite3
import sys
import time
from contextlib import asynccontextmanager, closing
from itertools import cycle, pairwise
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from typer.testing import CliRunner

from benchmarks import __main__ as runner
from benchmarks import baseline, burst, crowd, growth, heavy, memory, pace, party, throughput, traffic
from benchmarks.figures import Figure, at_most, percentile
from benchmarks.looks import Looks
from benchmarks.party import Place, referee_on
from bot.delivery import sending
from bot.durations import DAY, HOUR
from bot.referee.referee import Referee

pytestmark = pytest.mark.slow


def ask(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchone()


def test_a_person_looks_four_times_a_day_and_sleeps_for_eight_hours():
    looks, times = Looks("someone", 0), [0]
    while times[-1] < 1000 * DAY:
        times.append(looks.after(times[-1]))
    assert len(times) / 1000 == pytest.approx(4, abs=0.15)
    clock = sorted(time % DAY for time in times[1:])
    night = max(later - earlier for earlier, later in pairwise([*clock, clock[0] + DAY]))
    assert night / HOUR == pytest.approx(8, abs=0.1)


async def test_brisk_pace_meets_the_limit_and_standing_orders_beat_it(tmp_path):
    figures = {figure.name: figure for figure in await pace.measure(tmp_path, fights=3)}
    # Three fights are too few for a median of whole fights to be held to its target.
    fighting_on = figures.pop(f"Hours a fight, {pace.FIGHTING_ON.name}")
    assert fighting_on.value < figures["Hours a fight, brisk"].value
    assert [figure.target.met for figure in figures.values() if figure.target] == [True] * 4
    assert figures["Hours a round, book"].value > 2 * figures["Hours a round, brisk"].value


async def test_copies_of_a_fight_are_played_to_their_end_by_its_orders(tmp_path):
    path = tmp_path / "copies.db"
    copies = await crowd.fill(path, crowd.any_moments(await crowd.rehearse(tmp_path, 1), 3))
    assert ask(path, "SELECT sum(live), count(DISTINCT campaign_id) FROM fights") == (3, 3)
    async with referee_on(path) as referee:
        for copy, order in crowd.in_turn(copies):
            await copy.give(referee, order)
        assert ask(path, "SELECT sum(live) FROM fights") == (0,)
        with pytest.raises(RuntimeError, match="refused"):
            await copies[0].give(referee, copies[0].to_come[0])


@pytest.mark.durable
@pytest.mark.parametrize("kind", [baseline.bare, baseline.raw])
async def test_the_baselines_do_the_same_work_as_durably_as_the_bot(tmp_path, kind):
    async with referee_on(tmp_path / "bot.db") as referee:
        settings = await baseline.settings_of(referee.database)
    assert {"PRAGMA journal_mode=wal", "PRAGMA synchronous=2"} <= set(settings)
    async with kind(path := tmp_path / "baseline.db", settings) as ready:
        (notes,) = ask(path, "SELECT count(*) FROM notes")
        await ready.transact(7)
        assert ask(path, "SELECT count(*) FROM notes") == (notes + 4,)
        assert ask(path, "SELECT length(body), substr(body, 1, 3) FROM states WHERE id = 7") == (3000, "123")


def slow_referee(monkeypatch, seconds):
    """The benchmarks' stopwatch runs only inside the referee, for as long as `seconds` says. No real time is judged."""
    now, write = [0.0], Referee.write

    async def timed(referee, request, work):
        now[0] += seconds(referee)
        return await write(referee, request, work)

    monkeypatch.setattr(Referee, "write", timed)
    for module in (growth, party, throughput):
        monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=lambda: now[0], monotonic=time.monotonic))
    return now


@pytest.mark.parametrize(("slow", "met"), [("", [True, True]), ("many.db", [False, True]), ("late.db", [True, False])])
async def test_the_growth_guard_catches_a_command_that_slows_down(tmp_path, monkeypatch, slow, met):
    slow_referee(monkeypatch, lambda referee: 0.003 if referee.database.path.name == slow else 0.002)
    figures = await growth.measure(tmp_path, few=2, many=4, early=2, late=4, pairs=1, models=1)
    assert [figure.target.met for figure in figures] == met
    assert sorted(figure.value for figure in figures) == pytest.approx([2, 3 if slow else 2])


async def test_the_request_guard_catches_a_bot_that_posts_too_often(tmp_path, monkeypatch):
    (tmp_path / "noisy").mkdir()
    usual, send = await traffic.measure(tmp_path, fights=1), sending.send

    async def noisy(channel, *rest):
        for _ in range(6):
            await channel.send("Ahem.")
        return await send(channel, *rest)

    monkeypatch.setattr(sending, "send", noisy)
    worse = await traffic.measure(tmp_path / "noisy", fights=1)
    assert (usual[0].target.met, worse[0].target.met) == (True, False)
    usual, worse = ({figure.name: figure.value for figure in figures} for figures in (usual, worse))
    assert worse["… of which posts"] == pytest.approx(7 * usual["… of which posts"])
    kinds = [value for name, value in usual.items() if name.startswith("… of which")]
    assert sum(kinds) == pytest.approx(usual["Requests a command, fighting alone"])
    a_day = usual["Commands a day, for one live fight"] * usual["Requests a command, whole brisk fight"]
    assert usual["Live fights at 50 requests a second"] == pytest.approx(4_320_000 / a_day, abs=500)


async def test_a_burst_is_answered_then_confirmed_then_delivered(tmp_path):
    figures = {one.name.partition(": ")[2]: one.value for one in await burst.measure(tmp_path, 4, 1, 1)}
    assert figures["first answer, p50"] <= figures["slowest first answer"] <= figures["last confirmed"]
    assert figures["last confirmed"] <= figures["last post and picture delivered"]


async def test_the_throughput_run_stores_every_order_and_counts_them_by_the_second(tmp_path, monkeypatch):
    now = slow_referee(monkeypatch, lambda _: 0.01)
    for kind, seconds in ((baseline.Bare, 0.004), (baseline.Raw, 0.001)):

        async def transact(*_, seconds=seconds):
            now[0] += seconds

        monkeypatch.setattr(kind, "transact", transact)
    ours, against_raw, *_ = await throughput.measure(tmp_path, fights=1, delivered=1, models=1)
    assert (ours.value, ours.baseline, against_raw.baseline) == pytest.approx((100, 250, 1000))
    assert [ask(tmp_path / name, "SELECT sum(live) FROM fights") for name in ("bot.db", "served.db")] == [(0,), (0,)]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
async def test_the_memory_figure_is_of_a_process_that_has_drawn_a_picture(tmp_path):
    """It raises if none was drawn. Python with discord.py and Pillow cannot fit in 50 MB."""
    [figure] = await memory.measure(tmp_path, few=1, many=2, commands=2, models=1)
    assert 50 < figure.baseline < 500 and 50 < figure.value < 500


async def test_a_round_stores_no_more_for_each_combatant_of_a_larger_cast(tmp_path):
    small, large = [await heavy.stored_in_a_round(tmp_path / f"{cast}.db", cast) for cast in (6, 24)]
    assert large / 24 <= 1.25 * small / 6
    size = "length(events) + length(told) + length(reply) + length(undo)"
    twelve_orders = f"SELECT sum(size) FROM (SELECT {size} AS size FROM records ORDER BY id DESC LIMIT 12)"
    assert ask(tmp_path / "24.db", twelve_orders) == (large,)


async def test_each_heavy_command_is_run_and_judged_against_three_rounds(tmp_path, monkeypatch):
    slow_referee(monkeypatch, lambda _: 0.002)
    holds = cycle([0.005, 0.007])

    async def longest_hold(job):
        await job()
        return next(holds)

    monkeypatch.setattr(heavy, "longest_hold", longest_hold)
    stored, rewind, *others = await heavy.measure(tmp_path, cast=8, rounds=3, fights=2, few=4)
    sizes = [await heavy.stored_in_a_round(tmp_path / f"again-{cast}.db", cast) / cast for cast in (8, 4)]
    assert [stored.value, stored.baseline] == pytest.approx(sizes, rel=0.05) and stored.target.met
    assert (rewind.value, rewind.baseline) == pytest.approx((2, 2))
    judged = [(one.value, round(one.baseline), one.target.met) for one in others if one.name.endswith("longest hold")]
    # The eighth hold is that of forgetting, which has no target.
    assert judged == [*[(5, 2, True), (7, 2, False)] * 3, (5, 2, True), (5, 2, True)]
    assert ask(tmp_path / "server.db", "SELECT sum(live), count(DISTINCT guild_id) FROM fights") == (2, 1)
    for name, member in (("largest.db", Place(0).players[0]), ("server.db", Place(0).gm)):
        assert ask(tmp_path / name, f"SELECT count(*) > 0, total(user_id = {member}) FROM records") == (1, 0)


@pytest.mark.parametrize(("seconds", "met"), [(0.5, True), (1.5, False)])
async def test_the_forgetting_guard_catches_a_writer_that_is_kept_waiting(monkeypatch, seconds, met):
    now = [0.0]

    @asynccontextmanager
    async def writing():
        now[0] = seconds
        yield

    monkeypatch.setattr(heavy, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    monkeypatch.setattr(heavy.forgetting, "forget", AsyncMock(return_value=True))
    referee = SimpleNamespace(database=SimpleNamespace(writing=writing))
    took, hold, wait = await heavy.time_forgetting("Morag", referee, 1, 2)
    assert (took.value, hold.value, wait.value, wait.target.met) == (seconds, 1000 * seconds, 1000 * seconds, met)


async def test_peak_memory_is_the_most_that_was_held_at_once():
    async def hoard():
        for megabytes in (5, 20, 10):
            bytes(megabytes * 10**6)

    assert await heavy.peak_megabytes(hoard) == pytest.approx(20, abs=1)


async def test_a_hold_of_the_event_loop_is_seen():
    async def stall():
        time.sleep(0.05)  # noqa: ASYNC251

    assert await heavy.longest_hold(stall) >= 0.05


def test_percentiles_are_by_nearest_rank():
    assert [percentile(range(200, 0, -1), share) for share in (0.5, 0.99, 1)] == [100, 198, 200]


@pytest.mark.parametrize(("seconds", "verdict", "status"), [(3, "yes", 0), (4.5, "**no**", 1)])
def test_the_table_and_the_exit_status_say_whether_a_target_was_met(tmp_path, monkeypatch, seconds, verdict, status):
    async def measure(folder):
        return [Figure("Lunch", seconds, "s", 1.5, "tea", at_most(3, seconds, "s"))]

    monkeypatch.setitem(runner.BENCHMARKS, "lunch", measure)
    result = CliRunner().invoke(runner.app, ["lunch", "--folder", str(tmp_path)])
    assert f" s | 1.50 s (tea) | {seconds / 1.5:.2f} | ≤ 3 s | {verdict} |" in result.stdout
    assert (result.exit_code, list(tmp_path.iterdir())) == (status, [])


def test_an_unknown_benchmark_is_refused_with_the_names():
    result = CliRunner().invoke(runner.app, ["lunch"])
    assert result.exit_code == 2 and "throughput" in result.output
