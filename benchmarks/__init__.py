"""The benchmarks, which `python -m benchmarks` runs. Each module's docstring gives its method.

Every figure is for SQLite, and none comes from live Discord. Unless a module says otherwise, a fight is St. Trinians:
four players' girls against four NPCs on the default tactic, with the default deadline of 24 hours. Each player attacks
a standing foe at random, and `/attack` carries a sentence of prose. Dice and choices are seeded, so hours and counts
repeat from run to run; timings do not. A refused command stops the benchmark.
"""
