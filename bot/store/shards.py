"""Which servers this process answers for."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, literal_column, true


@dataclass(frozen=True)
class Shards:
    count: int = 1
    ids: tuple[int, ...] = (0,)

    def of(self, guild: int) -> int:
        """The shard that a server is on."""
        return (guild >> 22) % self.count

    def own(self, guild_id: ColumnElement[int]) -> ColumnElement[bool]:
        if len(self.ids) == self.count:
            return true()
        return (guild_id.bitwise_rshift(literal_column("22")) % self.count).in_(self.ids)
