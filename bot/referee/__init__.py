"""One transaction a command, deadlines, and the dice's seeds."""
