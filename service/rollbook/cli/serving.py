"""`rollbook serve`."""

import asyncio
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from ipaddress import ip_network
from pathlib import Path
from typing import Any

import click

from rollbook.cli.options import F, database_options, setting, signing_key_option
from rollbook.cli.workers import address_of, is_loopback, listen, run_workers
from rollbook.embedded import EmbeddedPostgres
from rollbook.embedded.signing_key import load_signing_key
from rollbook.errors import SetupError
from rollbook.logs import configure_logs
from rollbook.settings import DEFAULT_RATE_LIMIT, Network, Settings
from rollbook.store.database import Database
from rollbook.store.migrations import migrate
from rollbook.store.webhook_cipher import WebhookCipher
from rollbook.store.webhooks import encrypt_stored
from rollbook.systems.registry import installed


def _networks(_context: object, _option: object, lists: tuple[str, ...]) -> tuple[Network, ...]:
    try:
        return tuple(map(ip_network, " ".join(lists).replace(",", " ").split()))
    except ValueError as error:
        raise click.BadParameter(f"{error}. Give networks such as 192.168.1.0/24, with commas between.") from None


def server_options(command: F) -> F:
    options = (
        setting("--host", default="127.0.0.1", help="The address to listen on."),
        setting(
            "--port", type=click.IntRange(0, 65535), default=8000, help="The port to listen on; 0 takes a free one."
        ),
        setting("--workers", type=click.IntRange(1, 64), default=1, help="Server processes."),
        database_options,
        setting(
            "--admin-key",
            metavar="KEY",
            help="The operator's key. With none, anybody on this machine may open a session.",
        ),
        setting("--open", is_flag=True, help="With no operator key, let callers beyond this machine open sessions."),
        signing_key_option,
        setting(
            "--rate-limit",
            type=click.IntRange(0),
            default=DEFAULT_RATE_LIMIT,
            help="Requests a second for each token, or each address without one. Bursts are 10 times that; 0 is off.",
        ),
        setting(
            "--webhook-allow",
            metavar="NETWORKS",
            multiple=True,
            callback=_networks,
            help="Networks that webhooks may reach although they are not public, such as 127.0.0.1/32.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def run_server(
    announce: Callable[[str, Settings], None],
    *,
    host: str,
    port: int,
    workers: int,
    database_url: str | None,
    data_dir: Path,
    admin_key: str | None,
    signing_key: str | None,
    rate_limit: int,
    webhook_allow: tuple[Network, ...],
    **flags: bool,
) -> None:
    """Migrates the database and serves. `announce` gets the server's address once requests to it will be answered."""
    _require_usable(admin_key)
    installed()  # a broken rulebook should fail here in one line, not in every worker
    # Leave through the `with` below, which stops the embedded Postgres. Uvicorn passes the signal on when it is done.
    for stop in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(stop) is not signal.SIG_IGN:
            signal.signal(stop, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        if not (admin_key or flags["open"] or is_loopback(listener)):
            raise SetupError(f"Anybody who reaches {host} could open sessions: set ROLLBOOK_ADMIN_KEY, or pass --open.")
        url = database_url or stack.enter_context(EmbeddedPostgres(data_dir)).url
        configure_logs()
        asyncio.run(migrate(url))
        settings = Settings(
            url, load_signing_key(signing_key, data_dir), admin_key, rate_limit, webhook_allow, flags["open"]
        )
        asyncio.run(_encrypt_webhooks(settings))
        announce(address_of(listener), settings)
        run_workers(settings, listener, workers, data_dir)


async def _encrypt_webhooks(settings: Settings) -> None:
    async with Database(settings.database_url) as database:
        await encrypt_stored(database, WebhookCipher(settings.signing_key))


def _require_usable(key: str | None) -> None:
    if key is not None and not (key and key == key.strip() and key.isascii() and key.isprintable()):
        raise SetupError(
            "The operator's key goes in a header, so it must be printable ASCII, not blank, with no space around it: "
            "mend or unset ROLLBOOK_ADMIN_KEY."
        )


def _greet(address: str, settings: Settings) -> None:
    key = ' -H "Authorization: Bearer $ROLLBOOK_ADMIN_KEY"' if settings.admin_key else ""
    click.echo(f"Rollbook is at {address} and its API reference at {address}/docs. Open a session there, or try:")
    first_system = next(iter(installed()))
    click.echo(f"""  curl {address}/v1/sessions{key} -d '{{"name": "First game", "system": "{first_system}"}}'""")
    if not settings.admin_key:
        who = "who reaches this address" if settings.is_open else "on this machine"
        click.echo(f"No operator key is set, so anybody {who} may open and import sessions.")


@click.command()
@server_options
def serve(**options: Any) -> None:
    """Run the server, on an embedded Postgres unless --database-url is given."""
    run_server(_greet, **options)


COMMANDS = (serve,)
