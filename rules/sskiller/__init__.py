"""SSKiller. Comments cite its rules by the K numbers of docs/games/sskiller.md."""
