"""The `Table` methods that make things go wrong on Discord's side."""

import discord
from simcord import BackendError

from bot.offline.backend import LostAnswer
from bot.offline.bot_runner import BotRunner
from bot.offline.steps import Message
from bot.offline.world import Place, World


class FaultInjection:
    """A base class of `Table`. What the bot does about a fault shows in the next step."""

    runner: BotRunner
    world: World
    place: Place

    @property
    def guild_id(self) -> int:
        return self.world.server(self.place.server).id

    @property
    def channel_id(self) -> int:
        return self.world.channel(self.place).id

    def remove_member(self, who: str) -> None:
        self.world.remove_member(who, self.place.server)

    def revoke(self, *permissions: str) -> None:
        """Take permissions, under discord.py's names, from the bot in this server."""
        self._set_permissions(dict.fromkeys(permissions, False))

    def grant(self, *permissions: str) -> None:
        self._set_permissions(dict.fromkeys(permissions, True))

    def archive(self, archived: bool = True, *, locked: bool = False) -> None:
        self.runner.backend.set_archived(self.runner.backend.get_thread(self.channel_id), archived, locked=locked)

    def delete_message(self, message: Message) -> None:
        self.runner.backend.delete_message(message.channel_id, message.id)

    def delete_channel(self) -> None:
        """Delete this channel, thread or post, and go back to the server's first channel."""
        self.runner.backend.delete_channel(self.channel_id)
        self.place = Place(self.place.server)

    def inject_error(self, method: str, path: str, *, status: int = 500, code: int = 0, times: int | None = 1) -> None:
        """Fail the next requests that match, such as `"POST", "/channels/*/messages"`; `times=None` fails all."""
        self.runner.inject_error(method, path, status=status, code=code, message="Injected error", times=times)

    def lose_answer(self, method: str, path: str) -> None:
        """Carry out the next request that matches, but answer it with a 503."""
        self.runner.backend.lost_answers.append(LostAnswer(method, path, BackendError(503, 0, "Answer lost")))

    def clear_errors(self) -> None:
        self.runner.backend.faults.clear()
        self.runner.backend.lost_answers.clear()

    def _set_permissions(self, changes: dict[str, bool]) -> None:
        role = self.world.bot_role(self.place.server)
        permissions = discord.Permissions(role.permissions, **changes)
        self.runner.backend.edit_role(self.guild_id, role.id, {"permissions": permissions.value})
