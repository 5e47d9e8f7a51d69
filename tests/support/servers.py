"""Real servers, as real processes."""

import asyncio
import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
import httpx

ROOT = Path(__file__).parents[2]
ROLLBOOK = str(Path(sys.executable).with_name("rollbook"))
ADMIN_KEY = "the-operators-key"
SIGNING_KEY = "5e" * 32
RATE_LIMIT = 1_000_000  # on, as it is deployed, but too high to refuse anything


def environment(**settings):
    """This process's, with only the given Rollbook settings. A setting of None is left out."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("ROLLBOOK_") or k == "ROLLBOOK_POSTGRES_BIN"}
    return kept | {f"ROLLBOOK_{name.upper()}": str(value) for name, value in settings.items() if value is not None}


def rollbook(*arguments, stdin=None, env=None, program=ROLLBOOK, **settings):
    """Runs one command to its end."""
    command, variables = [program, *map(str, arguments)], environment(**settings) | (env or {})
    return subprocess.run(command, env=variables, input=stdin, capture_output=True, text=True, timeout=120)


def sql(url, query, *arguments):
    """Gives rows. With no arguments it may be several statements, and then gives none."""

    async def run():
        connection = await asyncpg.connect(url)
        try:
            return await connection.execute(query) if ";" in query else await connection.fetch(query, *arguments)
        finally:
            await connection.close()

    # On a thread of its own, since Playwright keeps an event loop running on this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def new_database(url, *, copy_of=None):
    """`copy_of` is the URL of another database, which nobody is connected to."""
    name = f"test_{uuid.uuid4().hex}"
    sql(url, f"CREATE DATABASE {name}" + (f" TEMPLATE {urlsplit(copy_of).path[1:]}" if copy_of else ""))
    return re.sub(r"/\w+\?", f"/{name}?", url)


def eventually(condition, seconds=30):
    """The first true value of `condition`. The time only keeps a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return value


def reserve_port():
    """A socket that holds a free port without listening, so that a server can use it and no other test is given it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("", 0))
    return holder


class Server:
    """`rollbook serve` on a free port, which it keeps when it is started again. Settings are named as the flags."""

    def __init__(self, *arguments, env=None, program=ROLLBOOK, **settings):
        self._reserved = reserve_port()
        port = self._reserved.getsockname()[1]
        self.settings = {"port": port, "admin_key": ADMIN_KEY, "signing_key": SIGNING_KEY, "rate_limit": RATE_LIMIT}
        self.settings |= settings
        self._command, self._env = [program, *(arguments or ["serve"])], env or {}
        self._log = tempfile.NamedTemporaryFile("a")  # noqa: SIM115 (closed in __exit__)
        self._scratch = tempfile.TemporaryDirectory()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self._reserved.close()
        self._log.close()
        self._scratch.cleanup()

    def start(self, *, wait=True):
        variables = environment(**self.settings) | self._env
        if self.settings.get("database_url") and self.settings["signing_key"]:  # it keeps only metrics there
            variables.setdefault("ROLLBOOK_DATA_DIR", self._scratch.name)
        self.process = subprocess.Popen(
            self._command, env=variables, stdout=subprocess.PIPE, stderr=self._log, text=True
        )
        return self.wait() if wait else self

    def wait(self):
        self.greeting = self.process.stdout.readline()
        found = re.search(r"http://[\d.]+:(\d+)", self.greeting)
        assert found, self.log
        self.url, self.settings["port"] = found[0], int(found[1])
        # No TLS is used, and loading its roots is slow.
        self.http = httpx.Client(
            base_url=self.url, timeout=60, trust_env=False, verify=False, limits=httpx.Limits(keepalive_expiry=2)
        )
        self.http.get("/health").raise_for_status()
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process.poll() is None:
            self.process.send_signal(how)
        code = self.process.wait(60)
        self.process.stdout.close()
        return code

    @property
    def log(self):
        return Path(self._log.name).read_text()

    @property
    def log_lines(self):
        *whole_lines, _being_written = self.log.split("\n")
        return [json.loads(line) for line in whole_lines]

    def run(self, *arguments, **more):
        """Another command, on this server's database."""
        return rollbook(*arguments, env=self._env, program=self._command[0], **self.settings | more)
