"""`rollbook verify`, `export` and `import`."""

import io
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import click

from rollbook.cli.options import database_options, progress_bar, session_argument, signing_key_option, with_registry
from rollbook.embedded.signing_key import has_signing_key, load_signing_key
from rollbook.game.secrets import GMS, Viewer
from rollbook.proof.checkpoints import Signer
from rollbook.proof.lines import BadArchive
from rollbook.proof.rules_check import disagreements
from rollbook.proof.verifier import NeedsSeal, Verifier
from rollbook.reports.archive import archive
from rollbook.sessions import opening
from rollbook.sessions.host_keys import THE_OPERATOR
from rollbook.sessions.registry import SessionRegistry
from rollbook.sessions.visible import VisibleLog
from rollbook.systems import counted
from rollbook.validation import validated
from rollbook_schemas.archive import ViewSeal
from rollbook_schemas.queries import ImportQuery
from rollbook_schemas.views import Head

MOST_ACTIONS_LISTED = 20


class _Metered(io.RawIOBase):
    def __init__(self, file: IO[bytes], progress: Callable[[float, float], None]) -> None:
        self._file, self._progress = file, progress
        self._done, self._size = 0, os.fstat(file.fileno()).st_size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._file.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self._done += len(chunk)
        self._progress(self._done, self._size)
        return len(chunk)


@contextmanager
def _reading(file: IO[bytes], description: str) -> Iterator[Any]:
    with progress_bar(description) as progress:
        yield _Metered(file, progress)


def _key(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is not None and not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise click.BadParameter("a key is 64 hex digits, as GET /v1/keys gives it.")
    return text and text.lower()


def _head(_context: click.Context, _option: click.Parameter, text: str | None) -> Head | None:
    if text is None:
        return None
    if not (found := re.fullmatch("([1-9][0-9]{0,15}):([0-9a-fA-F]{64})", text)):
        raise click.BadParameter("a head is its seq, a colon, and its hash in 64 hex digits.")
    return Head(int(found[1]), found[2].lower())


def _about_the_seal(view: ViewSeal | None, hidden: int) -> str:
    if view:
        whose = "a GM" if view.reader == GMS else f"member {view.reader}"
        return f"Sealed as the view of {whose}: the stubs and statuses are the signer's."
    if hidden:
        return "UNSEALED: a forger could have made stubs of events, rewinds too, and changed statuses to fit."
    return "UNSEALED: it needs no seal, since nothing is hidden and its rewinds prove every status."


def _findings(verifier: Verifier, key: str | None, head: Head | None) -> Iterator[str]:
    counts, checkpoint = verifier.counts, verifier.checkpoint
    yield f"Verified session {checkpoint.session}: {counted(counts.events, 'event')}."
    yield "Checked the numbering, digests, chain, commitments, dice and signature, and statuses against rewinds."
    yield f"Server dice: {counts.server_dice}. Table dice, which are somebody's word: {counts.table_dice}."
    unchecked = " Their content and dice are unchecked." if counts.hidden else ""
    yield f"Hidden events: {counts.hidden}.{unchecked}"
    yield _about_the_seal(checkpoint.view, counts.hidden)
    if actions := verifier.unexplained:
        listed = ", ".join(map(str, actions[:MOST_ACTIONS_LISTED]))
        if len(actions) > MOST_ACTIONS_LISTED:
            listed += ", …"
        yield f"Statuses that no rewind in this archive gives, though a hidden one could: action {listed}."
    if counts.imports:
        yield f"Imports: {counts.imports}. No earlier event commits to an import's nonce."
    yield f"Head: {checkpoint.seq}:{checkpoint.hash}"
    if head:
        yield f"The head noted earlier, event {head.seq}, is in this chain."
    yield f"Signed by the {'expected ' if key else ''}key {checkpoint.key}"
    if not key:
        yield "Anybody can sign an archive: pass --key to hold the signer against a key that you trust."


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--key", metavar="HEX", callback=_key, help="The public key that must have signed it.")
@click.option("--head", metavar="SEQ:HASH", callback=_head, help="A head noted earlier, which must be in this chain.")
@click.option("--sealed", is_flag=True, help="Refuse an archive with no seal, even if nothing in it is hidden.")
@click.option("--allow-unsealed", is_flag=True, help="Accept stubs with no seal, as in a player's archive from 1.0.0.")
@click.option("--rules", is_flag=True, help="Also run today's rules over the commands and dice. Needs a GM's archive.")
def verify(
    file: IO[bytes], key: str | None, head: Head | None, sealed: bool, allow_unsealed: bool, rules: bool
) -> None:
    """Check an archive, with no server and no database.

    Exits 0 and says what it checked, or exits 1 and names the first bad event, or with --rules each action that
    they judge otherwise. FILE may be - for standard input.
    """
    if sealed and allow_unsealed:
        raise click.UsageError("Give --sealed or --allow-unsealed, not both.")
    needs_seal: NeedsSeal = "always" if sealed else "with stubs"
    if allow_unsealed:
        needs_seal = "never"
    try:
        with _reading(file, "Verifying") as metered:
            verifier = Verifier(metered, key=key, head=head, needs_seal=needs_seal)
            differing = list(disagreements(verifier)) if rules else []
            if not rules:
                deque(verifier.links(), maxlen=0)
    except BadArchive as fault:
        click.echo(f"NOT VERIFIED. {fault}")
        sys.exit(1)

    click.echo("\n".join(_findings(verifier, key, head)))
    if rules:
        click.echo(f"Today's rules differ on {counted(len(differing), 'action')}.")
        for action, instead in differing:
            click.echo(f"  seq {action}: {instead!r}")
        sys.exit(bool(differing))


@click.command()
@session_argument
@click.argument("file", required=False)
@click.option("-o", "--output", metavar="FILE", help="The same as FILE.")
@database_options
@signing_key_option
def export(
    session: str,
    file: str | None,
    output: str | None,
    database_url: str | None,
    data_dir: Path,
    signing_key: str | None,
) -> None:
    """Write a session's archive, with nothing hidden, to FILE or to standard output."""

    async def work(registry: SessionRegistry) -> None:
        cached = await registry.refreshed(session)
        log = VisibleLog(registry.database, cached, Viewer(GMS, cached.state))
        if not (signing_key or has_signing_key(data_dir)):
            click.echo(f"Signing with a new key, kept in {data_dir}. For a server's own, pass --signing-key.", err=True)
        signer = Signer(load_signing_key(signing_key, data_dir))
        with _writing(file or output or "-") as out, progress_bar("Exporting") as progress:
            lines = 0
            async for chunk in archive(log, signer):
                out.write(chunk)
                lines += chunk.count(b"\n")
                progress(lines, log.head.seq + 2)

    with_registry(database_url, data_dir, work)


@contextmanager
def _writing(name: str) -> Iterator[IO[bytes]]:
    """An export that fails leaves an older file of that name as it was."""
    path = Path(name)
    if name == "-" or (path.exists() and not path.is_file()):
        with click.open_file(name, "wb") as out:
            yield out
        return
    draft = path.with_name(f"{path.name}.partial")
    try:
        with draft.open("wb") as out:
            yield out
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--gm-name", default="GM", help="The name of the new GM.")
@database_options
def import_(file: IO[bytes], gm_name: str, database_url: str | None, data_dir: Path) -> None:
    """Verify an archive, store it whole under its own id, and print a new GM's token."""
    validated({"gm_name": gm_name}, ImportQuery)

    async def work(registry: SessionRegistry) -> None:
        with _reading(file, "Importing") as metered:
            opened = await opening.take_over(registry, metered, gm_name, THE_OPERATOR, None, is_upload=False)
        click.echo(f"Imported session {opened.session.id}. Its new GM's token:\n{opened.token}")

    with_registry(database_url, data_dir, work, create=True)


COMMANDS = (verify, export, import_)
