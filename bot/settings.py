"""Settings, from the environment or a `.env` file."""

from typing import Annotated, Literal, Self

from pydantic import AliasChoices, Field, HttpUrl, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HEADMISTRESS_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias=AliasChoices("DISCORD_TOKEN", "HEADMISTRESS_TOKEN"))
    database_url: str = Field(default="headmistress.db", repr=False)
    shard_count: int | None = Field(default=None, ge=1)
    shard_ids: Annotated[list[int] | None, NoDecode] = None
    # Commands that one person may give in ten seconds. 0 lifts the limit.
    flood_limit: int = Field(default=15, ge=0)
    # Days from a server's removing the bot to the erasing of its games. 0 keeps them.
    erase_after_days: int = Field(default=90, ge=0)
    # The host's privacy policy, to which /privacy links.
    privacy_url: HttpUrl | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("shard_ids")
    @classmethod
    def _each_once(cls, value: list[int] | None) -> list[int] | None:
        return sorted(set(value)) if value else None

    @field_validator("log_level", mode="before")
    @classmethod
    def _shout(cls, value: object) -> object:
        return value.upper() if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        if self.shard_ids and not all(0 <= shard < (self.shard_count or 0) for shard in self.shard_ids):
            raise ValueError("HEADMISTRESS_SHARD_IDS must each be from 0 to one less than HEADMISTRESS_SHARD_COUNT")
        return self
