"""The sessions that a process keeps in memory: those that were used last, up to a limit in bytes."""

from collections import OrderedDict
from dataclasses import dataclass

import msgspec

from rollbook import limits
from rollbook.sessions.quota import SessionQuota
from rollbook.sessions.writer import SessionWriter

LEAST_BYTES = 1024  # for all that a session needs beside its state
LOG_BYTES_BETWEEN_MEASUREMENTS = 16 * 1024  # at least


@dataclass(slots=True)
class LoadedSession:
    """All that a process keeps for one session."""

    writer: SessionWriter
    quota: SessionQuota
    bytes: int = 0
    next_measurement: int = 0  # the log's size at which the state is measured again


class LoadedSessions:
    """A cache of sessions. It measures each now and then, and drops the idle ones that were used longest ago."""

    def __init__(self) -> None:
        self._by_id: OrderedDict[str, LoadedSession] = OrderedDict()
        self._bytes = 0

    def get(self, session_id: str) -> LoadedSession | None:
        if session := self._by_id.get(session_id):
            self._by_id.move_to_end(session_id)
            if (cached := session.writer.cache.current) and cached.tip.size >= session.next_measurement:
                size = len(msgspec.json.encode(cached.state))
                # A state grows by about the bytes of its events at most, so a large one is measured less often.
                session.next_measurement = cached.tip.size + max(LOG_BYTES_BETWEEN_MEASUREMENTS, size // 4)
                self._set_size(session, LEAST_BYTES + size)
        return session

    def add(self, writer: SessionWriter) -> LoadedSession:
        session = self._by_id[writer.cache.session_id] = LoadedSession(writer, SessionQuota())
        self._set_size(session, LEAST_BYTES)
        return session

    def _set_size(self, session: LoadedSession, size: int) -> None:
        self._bytes += size - session.bytes
        session.bytes = size
        while self._bytes > limits.CACHE_BYTES and (idle := self._longest_idle(but=session)):
            self._bytes -= self._by_id.pop(idle).bytes

    def _longest_idle(self, but: LoadedSession) -> str | None:
        # One that is writing stays, or its session could appear twice in one shared commit.
        idle = (
            id_ for id_, each in self._by_id.items() if not (each.writer.writing or each.quota.requests or each is but)
        )
        return next(idle, None)
