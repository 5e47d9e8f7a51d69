"""Logging: JSON lines, or readable ones on a terminal."""

import logging
import sys
from typing import TextIO

import msgspec
import structlog
from structlog.typing import EventDict, Processor

_encode = msgspec.json.Encoder(enc_hook=repr).encode


def _as_json(_logger: object, _level: str, event: EventDict) -> str:
    return _encode(event).decode()


def configure_logs(stream: TextIO = sys.stderr) -> None:
    stamps: list[Processor] = [structlog.processors.add_log_level, structlog.processors.TimeStamper(fmt="iso")]
    # The default tracebacks would show local variables, and with them tokens and nonces.
    readable = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
    render: list[Processor] = [readable] if stream.isatty() else [structlog.processors.format_exc_info, _as_json]
    structlog.configure(
        processors=[*stamps, *render],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(stream),
        cache_logger_on_first_use=True,
    )

    libraries = logging.StreamHandler(stream)
    without_meta = structlog.stdlib.ProcessorFormatter.remove_processors_meta
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(processors=[without_meta, *render], foreign_pre_chain=stamps)
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
