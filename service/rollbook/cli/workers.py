"""The listening socket, and the uvicorn processes behind it."""

import asyncio
import ipaddress
import multiprocessing
import os
import signal
import socket
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from uvicorn.supervisors import Multiprocess

from rollbook import limits
from rollbook.cli import open_files
from rollbook.cli.connections import Connection
from rollbook.embedded.folder import prepare_data_dir
from rollbook.errors import SetupError
from rollbook.logs import configure_logs
from rollbook.sessions.registry import SessionRegistry
from rollbook.settings import Settings

BACKLOG = 2048
GRACE_SECONDS = 20
IDLE_SECONDS = 75  # longer than proxies and clients keep a connection, so that they never reuse one that we closed


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=BACKLOG
        )
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise SetupError(f"Can't listen on {host} port {port}: {reason}. Choose another --host or --port.") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Closing a stalled reader's connection waits for its buffer to drain. With this the kernel ends it.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 2 * limits.STALLED_READER_SECONDS * 1000)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ipaddress.ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run_workers(settings: Settings, listener: socket.socket, workers: int, data_dir: Path) -> None:
    """Serves until it is told to stop."""
    open_files.raise_limit()
    config = uvicorn.Config(
        partial(_worker_app, settings),
        factory=True,
        workers=workers,
        backlog=BACKLOG,
        http=Connection,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_worker_healthcheck=GRACE_SECONDS,
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
        return
    with _metrics_folder(data_dir) as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        Multiprocess(config, sockets=[listener]).run()


def _metrics_folder(data_dir: Path) -> tempfile.TemporaryDirectory[str]:
    """Where the workers share their metrics: in the data folder, which no cleaner of temporary files empties."""
    try:
        prepare_data_dir(data_dir)
    except SetupError:  # a server that is given its database and its key needs no data folder
        return tempfile.TemporaryDirectory(prefix="rollbook-metrics-")
    return tempfile.TemporaryDirectory(prefix="rollbook-metrics-", dir=data_dir.resolve())


def _worker_app(settings: Settings) -> Any:
    from rollbook.api.app import create_app  # here, so that the other commands start without Litestar

    configure_logs()
    return create_app(settings, on_start=_started)


def _started(registry: SessionRegistry) -> None:
    registry.followers.most = open_files.most_streams()
    _stop_promptly(registry)


def _stop_promptly(registry: SessionRegistry) -> None:
    """Has a signal end the streams. Uvicorn waits for open replies before it stops, and these would never end."""
    loop = asyncio.get_running_loop()

    def end_streams_then(uvicorns_handler: Any, *arguments: object) -> None:
        loop.call_soon_threadsafe(registry.followers.close)
        uvicorns_handler(*arguments)

    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, partial(end_streams_then, signal.getsignal(stop)))

    # A worker whose parent was killed would keep the port from the next server.
    if parent := multiprocessing.parent_process():

        def orphaned() -> None:
            loop.remove_reader(parent.sentinel)
            signal.raise_signal(signal.SIGTERM)

        loop.add_reader(parent.sentinel, orphaned)
