"""The operator's commands for hosting other people's sessions."""

from pathlib import Path

import click
import msgspec

from rollbook.cli.options import database_options, session_argument, with_registry
from rollbook.sessions import host_keys
from rollbook.sessions.recovery import change_storage_limit, replace_gm_token
from rollbook.sessions.registry import SessionRegistry
from rollbook.store.host_keys import in_use
from rollbook.validation import validated
from rollbook_schemas.hosting import CreateHostKey, HostKey, SessionSummary

PAGE_SESSIONS = 1000
DAY_SECONDS = 24 * 3600
MIB = 2**20

_DAYS = click.IntRange(1, 10_000)
_json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")


def _session_line(session: SessionSummary) -> str:
    """Names are quoted, so that none can pass for another column or hold a terminal's control codes."""
    first, last = ((time or "?")[:10] for time in (session.first_activity_at, session.last_activity_at))
    parts = [
        f"{session.id}  {session.system:<6} {session.events:>8} events  sitting {session.sitting:<3} {session.name!r}",
        f"{session.bytes / MIB:,.1f} of {session.storage_limit / MIB:,.0f} MiB",
        f"{first} to {last}",
        *(f"GM {gm.name!r} {gm.id}" for gm in session.gms),
    ]
    if session.host_key:
        parts.append(f"key {session.host_key.name!r} {session.host_key.id}")
    if session.erases_at:
        parts.append(f"erases {session.erases_at[:10]}")
    return "  ".join(parts)


@click.command()
@click.option("--idle", metavar="DAYS", type=_DAYS, help="Only those in which no member has acted for so long.")
@_json_option
@database_options
def sessions(idle: int | None, as_json: bool, database_url: str | None, data_dir: Path) -> None:
    """List the sessions: id, system, events, sitting, name, size, first and last activity, GMs and host key."""

    async def work(registry: SessionRegistry) -> None:
        after = None
        while page := await registry.summaries(after, PAGE_SESSIONS, idle and idle * DAY_SECONDS):
            for each in page:
                click.echo(msgspec.json.encode(each).decode() if as_json else _session_line(each))
            after = page[-1].id
        if not after:
            click.echo("No session has been idle for so long." if idle else "There are no sessions yet.", err=True)

    with_registry(database_url, data_dir, work)


@click.command()
@session_argument
@click.option("--member", metavar="ID", help="Which GM, if there are several. By default the earliest.")
@database_options
def token(session: str, member: str | None, database_url: str | None, data_dir: Path) -> None:
    """Print a new token for a GM who lost theirs. The old one ends, and the log says that the operator did this."""
    new = with_registry(database_url, data_dir, lambda registry: replace_gm_token(registry, session, member))
    click.echo(new.token)


@click.command("storage-limit")
@session_argument
@click.argument("mib", type=click.IntRange(1, 2**32))
@database_options
def storage_limit(session: str, mib: int, database_url: str | None, data_dir: Path) -> None:
    """Let one session's events take MIB mebibytes."""
    now = with_registry(database_url, data_dir, lambda registry: change_storage_limit(registry, session, mib * MIB))
    click.echo(f"The session takes {now.bytes / MIB:,.1f} of {mib:,} MiB.")


@click.group("host-keys")
def keys() -> None:
    """Make, list and end the keys that only open and import sessions."""


@keys.command()
@click.argument("name")
@click.option("--sessions", type=int, help="How many it may hold at once.", show_default="any number")
@click.option("--days", type=_DAYS, help="How long it lasts.", show_default="until it is ended")
@click.option("--url", default="http://127.0.0.1:8000", help="The server's address, for the link.")
@_json_option
@database_options
def create(
    name: str, sessions: int | None, days: int | None, url: str, as_json: bool, database_url: str | None, data_dir: Path
) -> None:
    """Make a key for NAME, and print it with the link to send them."""
    fields = {"name": name, "sessions": sessions, "expires_in_seconds": days and days * DAY_SECONDS}
    asked = validated(fields, CreateHostKey)
    new = with_registry(
        database_url, data_dir, lambda registry: host_keys.create(registry.database, asked), create=True
    )
    lines = f"id    {new.id}\nkey   {new.key}\nlink  {url.rstrip('/')}/#host={new.key}"
    click.echo(msgspec.json.encode(new).decode() if as_json else lines)


def _key_line(key: HostKey) -> str:
    expiry = f"  expires {key.expires_at[:10]}" if key.expires_at else ""
    return f"{key.id}  {key.name!r}  holds {key.sessions_held} of {key.sessions or 'any number of'} sessions{expiry}"


@keys.command("list")
@_json_option
@database_options
def list_(as_json: bool, database_url: str | None, data_dir: Path) -> None:
    """List the keys, with how many sessions each holds."""
    found = with_registry(database_url, data_dir, lambda registry: in_use(registry.database))
    for each in found:
        click.echo(msgspec.json.encode(each).decode() if as_json else _key_line(each))
    if not found:
        click.echo("There are no host keys.", err=True)


@keys.command()
@click.argument("key_id", metavar="ID")
@database_options
def end(key_id: str, database_url: str | None, data_dir: Path) -> None:
    """End a key. The sessions that it opened go on."""
    with_registry(database_url, data_dir, lambda registry: host_keys.end(registry.database, key_id))
    click.echo(f"Ended {key_id}.")


COMMANDS = (sessions, token, storage_limit, keys)
