"""The user that Postgres runs as: the server's own, unless that is root, which Postgres refuses."""

import os
import pwd
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from rollbook.embedded.folder import CLUSTER_HOME, is_root
from rollbook.errors import SetupError

UNPRIVILEGED_USERS = ("rollbook", "postgres", "nobody")

# Nothing else is passed on: the server's environment holds its keys, and maybe PG* settings for another database.
INHERITED_VARIABLES = ("PATH", "LD_LIBRARY_PATH")

Stream = IO[bytes] | int


@dataclass(frozen=True)
class Account:
    """A user of the operating system."""

    uid: int
    gid: int

    @classmethod
    def for_folder(cls, data_dir: Path) -> Self:
        """Under root, whoever owns the database already; failing that, the first unprivileged user to exist."""
        if not is_root():
            return cls(os.geteuid(), os.getegid())
        with suppress(FileNotFoundError):
            home = data_dir / CLUSTER_HOME
            if (owner := home.stat()).st_uid == 0:
                raise SetupError(f"{home} belongs to root, which can't run Postgres: `chown -R` it to another user.")
            return cls(owner.st_uid, owner.st_gid)
        for name in UNPRIVILEGED_USERS:
            with suppress(KeyError):
                user = pwd.getpwnam(name)
                return cls(user.pw_uid, user.pw_gid)
        raise SetupError("Postgres can't run as root: add a user named rollbook for it.")

    def __str__(self) -> str:
        try:
            return f"user {pwd.getpwuid(self.uid).pw_name}"
        except KeyError:
            return f"user {self.uid}"

    def spawn(
        self,
        program: Path,
        *arguments: str | Path,
        stdin: Stream = subprocess.DEVNULL,
        stdout: Stream = subprocess.PIPE,
        stderr: Stream = subprocess.PIPE,
        detached: bool = False,
    ) -> subprocess.Popen[bytes]:
        """Start a program as this user. A detached one hears neither the terminal's Ctrl-C nor its hang-up."""
        return subprocess.Popen(
            [program, *arguments],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd="/",
            env={name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ} | {"LC_ALL": "C"},
            user=self.uid if is_root() else None,
            group=self.gid if is_root() else None,
            extra_groups=[] if is_root() else None,
            umask=0o077,
            start_new_session=detached,
        )

    def run(
        self,
        program: Path,
        *arguments: str | Path,
        stdin: Stream = subprocess.DEVNULL,
        stdout: Stream = subprocess.PIPE,
    ) -> str:
        """Run a program to its end and return what it printed. Its failure is a `SetupError`."""
        with self.spawn(program, *arguments, stdin=stdin, stdout=stdout) as process:
            try:
                output, errors = process.communicate()
            finally:
                process.terminate()  # does something only if the wait was interrupted
        if process.returncode != 0:
            raise SetupError(f"{program.name} failed: {complaint(errors) or f'exit status {process.returncode}'}")
        return (output or b"").decode(errors="replace")

    def make_folder(self, path: Path) -> None:
        """A new folder that only this user may enter."""
        path.mkdir()
        path.chmod(0o700)
        if is_root():
            os.chown(path, self.uid, self.gid)

    def must_reach(self, data_dir: Path) -> None:
        for folder in [*reversed(data_dir.parents), data_dir]:
            if is_root() and not self._passes("-x", folder):
                raise SetupError(
                    f"Postgres runs as {self}, who can't enter {folder}: "
                    "allow that with `chmod o+x`, or choose another --data-dir."
                )

    def must_not_control(self, data_dir: Path) -> None:
        """Refuses a folder that this account can write to or swap, since it could then swap the signing key."""
        if not is_root():
            return
        owned = [folder for folder in [data_dir, *data_dir.parents] if folder.stat().st_uid == self.uid]
        if owned or self._passes("-w", data_dir):
            raise SetupError(
                f"Postgres runs as {self}, who can change {owned[0] if owned else data_dir} and so replace the "
                "signing key: let only root write there, or choose another --data-dir."
            )

    def _passes(self, test: str, path: Path) -> bool:
        # Asking as the user, rather than reading mode bits, takes ACLs into account.
        with self.spawn(Path("/bin/sh"), "-c", 'test "$0" "$1"', test, path) as shell:
            return shell.wait() == 0


def complaint(output: bytes) -> str:
    """The line of a Postgres program's output that says what went wrong."""
    lines = output.decode(errors="replace").strip().splitlines()
    grave = [line for line in lines if any(word in line for word in ("FATAL:", "PANIC:", "error:"))]
    return " ".join((grave[0] if grave else lines[-1]).split()) if lines else ""
