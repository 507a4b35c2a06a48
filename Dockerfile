FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/headmistress UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# The dependencies change less often than the code, so they have a layer of their own.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra postgres --no-install-project
COPY README.md ./
COPY bot bot
COPY rules rules
COPY migrations migrations
RUN uv sync --frozen --no-dev --extra postgres --no-editable

FROM python:3.11-slim-bookworm
# The board's picture needs these for names in other scripts, and for emoji.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji libfribidi0 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --home-dir /data --no-create-home --shell /usr/sbin/nologin headmistress \
    && install --directory --owner headmistress --group headmistress /data
COPY --from=build /opt/headmistress /opt/headmistress
ENV PATH=/opt/headmistress/bin:$PATH PYTHONUNBUFFERED=1 HEADMISTRESS_DATABASE_URL=/data/headmistress.db
USER headmistress
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=1m --timeout=20s --start-period=2m CMD ["headmistress", "health"]
ENTRYPOINT ["headmistress"]
CMD ["run"]
