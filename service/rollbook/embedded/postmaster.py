"""Postgres's processes: starting them, stopping them, and clearing up after a crash.

What runs is read from the machine each time, never remembered, so it makes no difference who started it.
"""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from rollbook.embedded.account import complaint
from rollbook.embedded.address import Address
from rollbook.embedded.cluster import PORT, Cluster
from rollbook.embedded.folder import open_private
from rollbook.errors import SetupError

POLL_SECONDS = 0.02
START_SECONDS = 600  # replaying the write-ahead log after a crash can take minutes
STOP_SECONDS = 60
KILL_SECONDS = 10
MAX_LOG_BYTES = 10_000_000
PID_LINE, STATUS_LINE = 0, 7  # of postmaster.pid, as pg_ctl reads it

# Given on the command line, where no configuration file can overrule them.
SETTINGS = {
    "fsync": "on",
    "synchronous_commit": "on",
    "full_page_writes": "on",
    "listen_addresses": "",
    "port": PORT,
    "unix_socket_directories": "..",  # relative to the data, so short however deep that lies
    "unix_socket_permissions": "0700",
}


class Postmaster:
    """One cluster's main Postgres process."""

    def __init__(self, cluster: Cluster, address: Address) -> None:
        self._cluster = cluster
        self._address = address
        self._pid_file = cluster.data / "postmaster.pid"
        self._log = cluster.home.with_name("postgres.log")
        self._child: subprocess.Popen[bytes] | None = None

    def is_running(self) -> bool:
        # The socket also tells of a Postgres whose processes are out of sight, in another container.
        return self._process() is not None or self._address.is_listening()

    def start(self) -> None:
        """Return once Postgres takes connections, whatever state it was found in."""
        self._wait_for_start(lambda: self._status() in ("ready", "stopping") or not self.is_running())
        if not (self._status() == "ready" and self._address.is_listening()):
            self.stop()
            self._launch()

    def stop(self) -> None:
        if process := self._process():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGINT)  # the fast shutdown, which doesn't wait for clients to leave
            _wait_until(lambda: _is_dead(process), STOP_SECONDS)
        self._kill_leftovers()
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(KILL_SECONDS)

    def _launch(self) -> None:
        # Postgres would take a zombie, or a stranger with a recycled pid, for the living owner of these.
        self._pid_file.unlink(missing_ok=True)
        self._cluster.socket.with_name(f"{self._cluster.socket.name}.lock").unlink(missing_ok=True)

        settings = [f"--{name}={value}" for name, value in (SETTINGS | {"cluster_name": self._name()}).items()]
        with open(self._log, "a+b", opener=open_private) as log:
            if log.tell() > MAX_LOG_BYTES:
                log.truncate(0)
            start = log.seek(0, os.SEEK_END)
            self._child = child = self._cluster.account.spawn(
                self._cluster.binaries / "postgres",
                "-D",
                self._cluster.data,
                *settings,
                stdout=log,
                stderr=log,
                detached=True,
            )
            self._wait_for_start(lambda: child.poll() is not None or self._status() == "ready")
            if child.returncode is not None:
                log.seek(start)
                raise SetupError(f"Postgres did not start (see {self._log}): {complaint(log.read()) or 'it died'}")

    def _wait_for_start(self, settled: Callable[[], bool]) -> None:
        if not _wait_until(settled, START_SECONDS):
            raise SetupError(f"Postgres is not ready after {START_SECONDS} seconds: see {self._log}.")

    def _kill_leftovers(self) -> None:
        """A busy backend outlives its postmaster, and no new one can start while it holds the shared memory."""
        leftovers = [process for process in psutil.process_iter() if self._owns(process)]
        for process in leftovers:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        if not _wait_until(lambda: all(map(_is_dead, leftovers)), KILL_SECONDS):
            pids = ", ".join(str(process.pid) for process in leftovers if not _is_dead(process))
            raise SetupError(f"Postgres left processes that can't be killed: {pids}.")

    def _process(self) -> psutil.Process | None:
        with suppress(ValueError, psutil.NoSuchProcess):
            process = psutil.Process(int(self._pid_file_line(PID_LINE)))
            if self._owns(process):
                return process
        return None

    def _status(self) -> str:
        return self._pid_file_line(STATUS_LINE)

    def _pid_file_line(self, index: int) -> str:
        try:
            return self._pid_file.read_text(errors="replace").split("\n")[index].strip()
        except (FileNotFoundError, IndexError):
            return ""

    def _name(self) -> str:
        """Shown in the title of each process. It stays with a folder that is moved, and not with a copy."""
        data = self._cluster.data.stat()
        return f"rollbook-{data.st_dev:x}-{data.st_ino:016x}"

    def _owns(self, process: psutil.Process) -> bool:
        # The title, since root in a container may not see another user's working folder;
        # the folder, since a Postgres that was started by hand has no such title.
        try:
            return process.name() == "postgres" and (
                self._name() in " ".join(process.cmdline()) or process.cwd() == str(self._cluster.data)
            )
        except (psutil.Error, FileNotFoundError):
            return False


def _is_dead(process: psutil.Process) -> bool:
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True
