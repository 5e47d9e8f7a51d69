"""The operator's other commands."""

import asyncio
import os
import sys
from functools import partial
from pathlib import Path

import click
import msgspec
from click.core import ParameterSource

from rollbook import embedded
from rollbook.cli.options import (
    data_dir_option,
    database_at,
    database_options,
    progress_bar,
    with_registry,
)
from rollbook.embedded.signing_key import has_signing_key
from rollbook.errors import Refusal, SetupError
from rollbook.sessions.recovery import resume_webhooks
from rollbook.sessions.registry import SessionRegistry
from rollbook.store import heads, migrations, restores
from rollbook.store import rebuild as rebuilding
from rollbook.store.database import Unavailable
from rollbook.store.log import UnreadableLog
from rollbook.store.webhooks import sessions_with_webhooks
from rollbook.systems import counted

_WEBHOOKS_WAIT = "Webhooks wait for their GMs, or for `rollbook resume-webhooks`."


@click.command()
@database_options
def migrate(database_url: str | None, data_dir: Path) -> None:
    """Apply pending migrations. `serve` does so too; use this if its role may not change tables."""
    with database_at(database_url, data_dir, create=True) as url:
        applied = asyncio.run(migrations.migrate(url))
    click.echo(f"Applied {', '.join(applied)}." if applied else "The database is up to date.")


@click.command()
@click.argument("session", type=click.UUID, nargs=-1)
@click.option("--check", is_flag=True, help="Only compare, and exit 1 if anything differs.")
@database_options
def rebuild(session: tuple[object, ...], check: bool, database_url: str | None, data_dir: Path) -> None:
    """Make the projections again from the log, for all sessions or those given. Servers may keep running."""

    async def work(registry: SessionRegistry) -> bool:
        ids = [*map(str, session)] or await heads.all_ids(registry.database)
        differed: list[str] = []
        failed: list[str] = []
        with progress_bar("Checking" if check else "Rebuilding") as progress:

            def advance(done: int, share: float) -> None:
                progress(done + share, len(ids))

            for done, id_ in enumerate(ids):
                try:
                    tables = await rebuilding.rebuild(
                        registry.database, id_, check=check, progress=partial(advance, done)
                    )
                except Unavailable:
                    raise
                except Exception as fault:  # even a rulebook's own bug must not keep the other sessions waiting
                    failed.append(f"{id_}: {_reason(fault)}")
                    continue
                if tables:
                    differed.append(f"{id_}: {', '.join(tables)} differed from the log")
        verb = "Checked" if check else "Rebuilt"
        summary = f"{verb} {counted(len(ids) - len(failed), 'session')}; {len(differed)} differed from the log."
        click.echo("\n".join([*failed, *differed, summary]))  # only now, or the bar would draw over it
        return bool(failed or (check and differed))

    sys.exit(with_registry(database_url, data_dir, work))


def _reason(fault: Exception) -> str:
    if isinstance(fault, UnreadableLog):
        return f"its log can't be read: {fault.__cause__!r}"
    return str(fault) if isinstance(fault, Refusal) else repr(fault)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_dir_option
def backup(file: Path, data_dir: Path) -> None:
    """Save the embedded database and the signing key to FILE. The server may keep running."""
    _require_embedded()
    embedded.backup(data_dir, file)
    key = "and the signing key" if has_signing_key(data_dir) else "but no signing key, since the folder has none"
    click.echo(f"Saved {data_dir} to {file}. Keep it private: it holds every secret, {key}.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_dir_option
def restore(file: Path, data_dir: Path) -> None:
    """Restore a backup into a data folder that has no database yet."""
    _require_embedded()
    embedded.restore(file, data_dir)
    click.echo(f"Restored {file} to {data_dir}. {_WEBHOOKS_WAIT}")


@click.command("mark-restored")
@database_options
def mark_restored(database_url: str | None, data_dir: Path) -> None:
    """Tell every session that it was restored. Only for a copy of Postgres's files, such as a disk's snapshot."""

    async def work(registry: SessionRegistry) -> int:
        return await registry.database.in_transaction(restores.mark_all_restored)

    click.echo(f"Marked {counted(with_registry(database_url, data_dir, work), 'session')}. {_WEBHOOKS_WAIT}")


@click.command("resume-webhooks")
@click.argument("session", type=click.UUID, nargs=-1)
@database_options
def resume(session: tuple[object, ...], database_url: str | None, data_dir: Path) -> None:
    """Resume the webhooks that a restore paused or a wrong signing key stopped, in all sessions or those given."""

    async def work(registry: SessionRegistry) -> bool:
        resumed, has_failed = 0, False
        for id_ in [*map(str, session)] or await sessions_with_webhooks(registry.database):
            try:
                resumed += await resume_webhooks(registry, id_)
            except Unavailable:
                raise
            except Exception as fault:  # one session must not keep the others waiting
                click.echo(f"{id_}: {_reason(fault)}")
                has_failed = True
        click.echo(f"Resumed {counted(resumed, 'webhook')}.")
        return has_failed

    sys.exit(with_registry(database_url, data_dir, work))


def _require_embedded() -> None:
    """Refuses to run beside a database URL, or a nightly backup could save a database that the server has left."""
    is_named = click.get_current_context().get_parameter_source("data_dir") is ParameterSource.COMMANDLINE
    if os.environ.get("ROLLBOOK_DATABASE_URL") and not is_named:
        raise SetupError(
            "This is for the embedded database, and ROLLBOOK_DATABASE_URL names another: "
            "use pg_dump and pg_restore on that, or pass --data-dir."
        )


@click.command()
def openapi() -> None:
    """Print the OpenAPI document, with every installed rulebook."""
    from rollbook.api.openapi import document  # here, so that the other commands start without Litestar

    click.echo(msgspec.json.format(msgspec.json.encode(document()), indent=1))


COMMANDS = (migrate, rebuild, backup, restore, mark_restored, resume, openapi)
