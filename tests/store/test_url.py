import pytest

from bot.errors import StoreError
from bot.store.url import read_url, shown


@pytest.mark.parametrize("text", ["a b.db", " a b.db ", "sqlite:///a b.db", "sqlite+aiosqlite:///a b.db", "~/a b.db"])
def test_a_file_can_be_named_in_any_usual_way(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    url = read_url(text)
    assert (url.drivername, url.database) == ("sqlite+aiosqlite", str(tmp_path.resolve() / "a b.db"))


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg", "postgresql+asyncpg"])
def test_a_hosting_service_s_url_is_read_and_shown_without_its_password(scheme):
    url = read_url(f"{scheme}://head:ginger%40nut@localhost:5433/school?sslmode=require&password=ginger")
    assert (url.drivername, url.password, url.query["ssl"]) == ("postgresql+asyncpg", "ginger@nut", "require")
    assert "sslmode" not in url.query
    assert shown(url) == "postgresql://head@localhost:5433/school"


@pytest.mark.parametrize(
    "text",
    [
        "",
        ":memory:",
        "sqlite://",
        "sqlite://school.db",
        "sqlite:///school.db?mode=ro",
        "mysql://head:ginger@localhost/school",
        "postgresql:/head:ginger@localhost/school",
        "postgresql://head:ginger/school",
        "postgresql://head:nut@ginger@localhost/school",
        "postgresql://head:nut@a/ginger@localhost/school",
        "host=localhost password=ginger",
    ],
)
def test_a_mistyped_url_is_refused_without_repeating_it(text):
    with pytest.raises(StoreError, match="The database URL") as refusal:
        read_url(text)
    assert "ginger" not in str(refusal.value)
