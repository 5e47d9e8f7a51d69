"""Backups: the database and the signing key in one file.

This is a stored format, which every later release must open. Version 1 is a ZIP file of:

    manifest.json   a `Manifest`
    database.dump   from `pg_dump --format=custom`
    signing.key     if the manifest says so
"""

import asyncio
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import msgspec

from rollbook.embedded.address import address_of
from rollbook.embedded.binaries import major_of
from rollbook.embedded.cluster import Cluster, has_database
from rollbook.embedded.folder import SIGNING_KEY, explained, prepare_data_dir, rename_durably, written_atomically
from rollbook.embedded.postmaster import Postmaster
from rollbook.embedded.server import fresh_draft, in_turn, running
from rollbook.errors import SetupError
from rollbook.store.privileges import mend_restored

VERSION = 1
MANIFEST = "manifest.json"
DUMP = "database.dump"
KEY = "signing.key"


class Versioned(msgspec.Struct):
    """The part of a manifest that no version may change."""

    rollbook_backup: int


class Manifest(Versioned):
    """What a backup says of itself."""

    postgres_major: int
    has_signing_key: bool


def backup(data_dir: Path, file: Path) -> None:
    """Write the database as it stood at one instant. Play can go on meanwhile."""
    data_dir, file = data_dir.resolve(), file.resolve()
    with explained(f"Can't write a backup to {file}"):
        if file.exists() and not file.is_file():
            raise SetupError(f"Can't write a backup to {file}: it is not a plain file.")
        with (
            running(data_dir) as postgres,
            written_atomically(file) as output,
            tempfile.TemporaryFile(dir=file.parent) as dump,
            ZipFile(output, "w") as archive,
        ):
            cluster, key = postgres.cluster, _key_in(data_dir)
            cluster.account.run(cluster.binaries / "pg_dump", "--format=custom", postgres.url, stdout=dump)
            dump.seek(0)
            archive.writestr(MANIFEST, msgspec.json.encode(Manifest(VERSION, cluster.major, key is not None)))
            with archive.open(DUMP, "w", force_zip64=True) as member:
                shutil.copyfileobj(dump, member)
            if key is not None:
                archive.writestr(KEY, key)


def restore(file: Path, data_dir: Path) -> None:
    """Fill a folder that has no database yet. After any failure it still has none."""
    data_dir = data_dir.resolve()
    with explained(f"Can't restore {file}"), file.open("rb") as source:
        prepare_data_dir(data_dir)
        with in_turn(data_dir), tempfile.TemporaryFile(dir=data_dir) as dump:
            if has_database(data_dir):
                raise SetupError(f"{data_dir} already has a database: restore into a new --data-dir.")
            manifest, key = _unpack(file, source, dump)
            if key is not None and _key_in(data_dir) not in (None, key):
                raise SetupError(f"{data_dir} has another signing key than the backup: restore into a new --data-dir.")

            cluster = Cluster.in_folder(data_dir)
            if major_of(cluster.binaries, cluster.account) < manifest.postgres_major:  # dumps only move forwards
                cluster = Cluster.in_folder(data_dir, manifest.postgres_major)
            with fresh_draft(cluster) as draft:
                _load(dump, draft)
                # The key goes first: after a crash in between, the same restore can simply be run again.
                if key is not None:
                    with written_atomically(data_dir / SIGNING_KEY) as output:
                        output.write(key)
                rename_durably(draft.home, cluster.home)


def _key_in(data_dir: Path) -> bytes | None:
    path = data_dir / SIGNING_KEY
    with explained(f"Can't read {path}"):
        return path.read_bytes() if path.exists() else None


def _unpack(file: Path, source: IO[bytes], dump: IO[bytes]) -> tuple[Manifest, bytes | None]:
    """Reading each member to its end checks its checksum, before Postgres sees any of it."""
    with _opened(file, source) as archive:
        text = archive.read(MANIFEST)
        if msgspec.json.decode(text, type=Versioned).rollbook_backup > VERSION:
            raise SetupError(f"{file} was made by a newer Rollbook: upgrade to restore it.")
        manifest = msgspec.json.decode(text, type=Manifest)
        with archive.open(DUMP) as member:
            shutil.copyfileobj(member, dump)
        dump.seek(0)
        return manifest, archive.read(KEY) if manifest.has_signing_key else None


@contextmanager
def _opened(file: Path, source: IO[bytes]) -> Iterator[ZipFile]:
    try:
        with ZipFile(source) as archive:
            yield archive
    # Which of these zipfile raises depends on the byte that was hit.
    except (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, zlib.error, msgspec.DecodeError) as error:
        raise SetupError(f"{file} is damaged, cut short, or not a Rollbook backup.") from error


def _load(dump: IO[bytes], draft: Cluster) -> None:
    with address_of(draft.socket) as address:
        postmaster = Postmaster(draft, address)
        try:
            postmaster.start()
            # Roles are no part of a dump, so a grant to one that the operator added would fail the whole restore.
            options = ("--single-transaction", "--no-owner", "--no-privileges", f"--dbname={address.url}")
            draft.account.run(draft.binaries / "pg_restore", *options, stdin=dump)
            asyncio.run(mend_restored(address.url))
        finally:
            postmaster.stop()
