"""Sharing one Postgres between a server and commands: the first to come starts it, the last to leave stops it."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import structlog

from rollbook.embedded.address import address_of
from rollbook.embedded.cluster import Cluster, has_database
from rollbook.embedded.folder import explained, prepare_data_dir, rename_durably
from rollbook.embedded.locks import Lock
from rollbook.embedded.postmaster import Postmaster
from rollbook.errors import SetupError

WATCH_SECONDS = 0.25
RETRY_SECONDS = 3

log = structlog.get_logger()


class EmbeddedPostgres:
    """The Postgres of the folder's one server: it answers at `url`, and comes back there if it dies."""

    url: str

    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir.resolve()

    def __enter__(self) -> Self:
        prepare_data_dir(self.data_dir)
        with ExitStack() as stack, explained(f"Can't run Postgres in {self.data_dir}"):
            if not stack.enter_context(Lock(self.data_dir / "server.lock")).try_to_take():
                raise SetupError(f"Another server is using {self.data_dir}: stop it, or choose another --data-dir.")
            postgres = stack.enter_context(running(self.data_dir, create=True))
            stack.enter_context(_kept_alive(postgres.postmaster, self.data_dir))
            self.url = postgres.url
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()


@contextmanager
def borrowed(data_dir: Path, *, create: bool = False) -> Iterator[str]:
    """The URL of the folder's Postgres for the length of a command, whether or not a server is running."""
    with running(data_dir.resolve(), create=create) as postgres:
        yield postgres.url


@dataclass(frozen=True)
class Running:
    """A cluster that has been started."""

    cluster: Cluster
    postmaster: Postmaster
    url: str


@contextmanager
def running(data_dir: Path, *, create: bool = False) -> Iterator[Running]:
    with ExitStack() as stack:
        with explained(f"Can't run Postgres in {data_dir}"):
            if create:
                prepare_data_dir(data_dir)
            elif not has_database(data_dir):
                raise SetupError(f"There is no database in {data_dir}: check --data-dir, or give --database-url.")
            with in_turn(data_dir):
                cluster = Cluster.in_folder(data_dir)
                if not has_database(data_dir):
                    with fresh_draft(cluster) as draft:
                        rename_durably(draft.home, cluster.home)
                address = stack.enter_context(address_of(cluster.socket))
                postmaster = Postmaster(cluster, address)
                users = stack.enter_context(Lock(data_dir / "users.lock"))
                users.share()
                stack.callback(_leave, users, postmaster, data_dir)
                postmaster.start()
        yield Running(cluster, postmaster, address.url)


@contextmanager
def in_turn(data_dir: Path) -> Iterator[None]:
    """A lock, so that only one process at a time makes, starts or stops the folder's Postgres."""
    with Lock(data_dir / "turn.lock") as turn:
        turn.take()
        yield


@contextmanager
def fresh_draft(cluster: Cluster) -> Iterator[Cluster]:
    for abandoned in cluster.abandoned_drafts():
        with address_of(abandoned.socket) as address:
            Postmaster(abandoned, address).stop()  # a restore that was killed leaves its Postgres running
        abandoned.discard()
    with cluster.draft() as draft:
        yield draft


def _leave(users: Lock, postmaster: Postmaster, data_dir: Path) -> None:
    with explained(f"Can't stop Postgres in {data_dir}"), in_turn(data_dir):
        try:
            if users.try_to_take():
                postmaster.stop()
        finally:
            users.release()  # within the turn, or two who leave together could each count on the other


@contextmanager
def _kept_alive(postmaster: Postmaster, data_dir: Path) -> Iterator[None]:
    leaving = threading.Event()

    def watch() -> None:
        while not leaving.wait(WATCH_SECONDS):
            try:
                if not postmaster.is_running():
                    log.warning("postgres_died")
                    with in_turn(data_dir):
                        postmaster.start()
                    log.info("postgres_restarted")
            except (SetupError, OSError) as error:
                log.error("postgres_restart_failed", reason=str(error))
                leaving.wait(RETRY_SECONDS)

    watcher = threading.Thread(target=watch, name="postgres-watcher", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()
