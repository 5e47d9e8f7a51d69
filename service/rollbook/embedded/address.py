"""The URL of a cluster's socket."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from socket import AF_UNIX, socket
from urllib.parse import quote

from rollbook.embedded.cluster import DATABASE, PORT, ROLE

MAX_SOCKET_PATH_BYTES = 103  # on macOS; Linux allows 107


@dataclass(frozen=True)
class Address:
    """A Unix socket on which Postgres listens."""

    path: Path

    @property
    def url(self) -> str:
        return f"postgresql://{ROLE}@/{DATABASE}?host={quote(str(self.path.parent))}&port={PORT}"

    def is_listening(self) -> bool:
        with socket(AF_UNIX) as probe:
            probe.setblocking(False)
            try:
                probe.connect(str(self.path))
            except BlockingIOError:
                return True  # with a full backlog
            except (FileNotFoundError, ConnectionRefusedError):
                return False
            return True


@contextmanager
def address_of(path: Path) -> Iterator[Address]:
    """The socket's own path if clients can use it, or else a short way there through a temporary link."""
    name = str(path)
    if name.isascii() and len(name) <= MAX_SOCKET_PATH_BYTES and "," not in name:  # commas separate a URL's hosts
        yield Address(path)
        return
    with ExitStack() as stack:
        # Not $TMPDIR, which can be deep itself.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rollbook-", dir="/tmp")))
        folder.chmod(0o711)
        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_SH)  # systemd's cleaning of /tmp spares a locked folder
        (folder / "postgres").symlink_to(path.parent)
        yield Address(folder / "postgres" / path.name)
