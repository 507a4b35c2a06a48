"""The bot: its parts, started and stopped in order."""

import logging

import discord

from bot.commands.presses import on_press
from bot.commands.reception import Reception
from bot.commands.tree import Tree
from bot.delivery.access import INVITE_PERMISSIONS
from bot.delivery.courier import Courier
from bot.referee.luck import Luck
from bot.referee.outcome import Observer
from bot.referee.referee import Referee
from bot.referee.timer import Timer
from bot.settings import Settings
from bot.store import notes
from bot.store.database import Database
from bot.store.shards import Shards

log = logging.getLogger(__name__)
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Headmistress(discord.AutoShardedClient):
    def __init__(
        self,
        settings: Settings,
        *,
        luck: Luck | None = None,
        observer: Observer | None = None,
        always_sync: bool = False,
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            # A longer wait is the courier's to make, where it holds up no command.
            max_ratelimit_timeout=30,
            shard_count=settings.shard_count,
            shard_ids=settings.shard_ids,  # type: ignore[arg-type]
        )
        self.tree = Tree(self)
        self.database = Database(settings.database_url)
        self.referee = Referee(self.database, lambda: discord.utils.utcnow().timestamp(), luck)
        self.referee.observers += [observer] if observer else []
        self.timer = Timer(self.referee)
        self.courier = Courier(self, self.referee)
        self.reception = Reception(self.referee, self.courier, settings.flood_limit)
        self._always_sync = always_sync

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=discord.Permissions(INVITE_PERMISSIONS))

    async def setup_hook(self) -> None:
        await self.database.open()
        await self.courier.recall(Shards(self.shard_count, tuple(self.shard_ids)) if self.shard_ids else Shards())
        if not self.shard_ids or 0 in self.shard_ids:
            await self._sync()

    async def _sync(self) -> None:
        """Discord rations changes to commands, so they are sent only when they differ."""
        key, fingerprint = f"commands {self.application_id}", self.tree.fingerprint
        async with self.database.reading() as connection:
            if await notes.get(connection, key) == fingerprint and not self._always_sync:
                return
        log.info("Synced %d commands", len(await self.tree.sync()))
        async with self.database.writing() as connection:
            await notes.put(connection, key, fingerprint)

    async def on_shard_ready(self, shard: int) -> None:
        await self.timer.connect(shard, self.shard_count)
        await self.courier.resume(Shards(self.shard_count, (shard,)))

    async def on_shard_resumed(self, shard: int) -> None:
        await self.timer.connect(shard, self.shard_count)

    async def on_shard_disconnect(self, shard: int) -> None:
        await self.timer.disconnect(shard)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await on_press(interaction)

    async def close(self) -> None:
        await self.reception.close()
        await self.timer.stop()
        await self.courier.stop()
        await super().close()
        await self.database.close()
