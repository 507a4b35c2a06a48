"""How often the ready-made characters win, and in how many rounds.

In each game, parties of one to four fight as many of one ready-made enemy. Each figure is over about 2,000 seeded
fights, shared equally among the parties and the enemies, and played by the rules alone.
"""

from collections import Counter
from itertools import count, product
from pathlib import Path
from statistics import fmean

from benchmarks.figures import Figure
from bot.features.odds.rehearser import PracticeDice
from rules import roster
from rules.games import GAMES
from rules.rehearsal import Start, Tally, rehearse
from rules.scene import Scene

FIGHTS_A_FIGURE = 2000


def first_fight(key: str, characters: list[str], enemy: str, times: int, dice: PracticeDice) -> Tally:
    game, ids = GAMES[key], count()
    scene = Scene(game, dice, lambda: str(next(ids)), game.fight_type())
    for player, name in enumerate(characters, 1):
        roster.join(scene, game.make(scene.new_id(), name, player, game.ready_characters[name]))
    roster.add_npcs(scene, game.make("", enemy, None, game.ready_enemies[enemy]), len(characters))
    return rehearse(scene, Start(), times)


async def measure(folder: Path) -> list[Figure]:
    figures, dice = [], PracticeDice(0)
    for (key, game), size in product(GAMES.items(), (1, 2, 3, 4)):
        names = list(game.ready_characters)
        fights = list(product([(names * 2)[start : start + size] for start in range(len(names))], game.ready_enemies))
        tallies = [first_fight(key, party, enemy, FIGHTS_A_FIGURE // len(fights), dice) for party, enemy in fights]
        wins = fmean(tally.wins.get(game.player_side, 0) / tally.played for tally in tallies)
        lengths = sum((Counter(tally.lengths) for tally in tallies), Counter[int]())
        figures.append(Figure(f"{game.title}, {size} a side: the players win", 100 * wins, "%"))
        figures.append(Figure(f"{game.title}, {size} a side: rounds", fmean(lengths.elements())))
    return figures
