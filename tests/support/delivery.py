"""What these tests share."""

from sqlalchemy import text

ENROL = """
gm: /campaign create name:Term
alice: /character create name:Morag team-sports:3
bob: /character create name:Bea team-sports:2
"""
OPEN = """
gm: /fight start name:Scrap deadline:1h
alice: /fight join
bob: /fight join
gm: /npc add name:Thug count:3 tactic:passive
gm: /fight begin
"""
BEGIN = ENROL + OPEN
IN_A_THREAD = ENROL + "! thread Gym" + OPEN
SEND = ("POST", "/channels/*/messages")
MISSED = "Deadline missed"
MINUTE, HOUR = 60, 3600


def remarks(table):
    """The last word of each quotation here, in the order in which they arrived."""
    lines = (line for message in table.messages() for line in message.text.splitlines())
    return [line.rpartition(" ")[2] for line in lines if line.startswith("> ")]


def told(step, who):
    return [message.text for message in step.messages if message.reader == who and message.pings]


async def sql(table, statement):
    async def run():
        async with table.bot.database.writing() as connection:
            result = await connection.execute(text(statement))
            return result.all() if result.returns_rows else None

    return await table.call(run())


async def everything(table):
    tables = ("campaigns", "characters", "fights", "records", "posts")
    return [await sql(table, f"SELECT * FROM {name} ORDER BY id") for name in tables]


def refuse(table, monkeypatch, error):
    """`error(method, path, body)` gives the BackendError with which to refuse a request, or None."""
    answer = table.runner.backend.answer

    def choosy(method, path, request):
        if refusal := error(method, path, request.get("json") or {}):
            raise refusal
        return answer(method, path, request)

    monkeypatch.setattr(table.runner.backend, "answer", choosy)
