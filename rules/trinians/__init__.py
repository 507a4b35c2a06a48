"""St. Trinians: Combat Hockey. T numbers are those of docs/games/trinians.md."""
