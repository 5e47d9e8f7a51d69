"""Checks an archive line by line, with no server, no database and no rulebook."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import IO, Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from rollbook.proof.chain import ChainLink, canonical, commitment, genesis, next_hash
from rollbook.proof.checkpoints import is_signed, is_view_signed
from rollbook.proof.dice import NonceDice
from rollbook.proof.lines import BadArchive, json_lines
from rollbook.proof.spare_dice import SpareDice
from rollbook.proof.standing import Mark, Standing
from rollbook.proof.view import ViewDigest
from rollbook_schemas.archive import Checkpoint, Header, ViewSeal
from rollbook_schemas.events import Roll
from rollbook_schemas.views import Head

T = TypeVar("T")

Hex = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
NeedsSeal = Literal["always", "with stubs", "never"]
MOST_SIDES = 1_000_000
_ID = re.compile("[A-Za-z0-9_.-]{1,64}")


class _Proof(Struct, forbid_unknown_fields=True):
    digest: Hex
    next: Hex
    hash: Hex


class _Stub(Struct, forbid_unknown_fields=True):
    seq: int
    hidden: bool
    proof: _Proof


class _Event(Struct):
    """The fields that the proof itself rests on."""

    seq: int
    action: int
    nonce: Hex
    data: dict[str, Any]
    proof: _Proof
    command: dict[str, Any] | None = None
    roll: Roll | None = None


class _LastLine(Struct, forbid_unknown_fields=True):
    checkpoint: Checkpoint


@dataclass
class Counts:
    """What a verifier has checked so far."""

    events: int = 0
    hidden: int = 0
    server_dice: int = 0
    table_dice: int = 0
    imports: int = 0


class Verifier:
    """Reading all of `links` checks the archive; only then do `checkpoint`, `counts` and `unexplained` hold.

    `needs_seal` says which archives it refuses if they have no seal. One without stubs can do without: its rewinds
    prove every status. Without `statuses` it passes over `status`, `rewound_by` and the seal, for a caller that takes
    only the chain.
    """

    checkpoint: Checkpoint

    def __init__(
        self,
        file: IO[bytes],
        *,
        key: str | None = None,
        head: Head | None = None,
        needs_seal: NeedsSeal = "with stubs",
        statuses: bool = True,
        is_upload: bool = False,
    ) -> None:
        self._lines = json_lines(file, is_upload=is_upload)
        self._key, self._noted_head, self._needs_seal, self._checks_statuses = key, head, needs_seal, statuses
        self.counts = Counts()
        self.unexplained: list[int] = []  # the actions whose status only a hidden rewind could have given
        self.line, first = next(self._lines, (0, {}))
        if not self.line:
            raise BadArchive("the file is empty", 1)
        if first.get("format") == "rollbook-archive" and first.get("version") != 1:
            raise BadArchive(f"this release reads format version 1, not {first.get('version')!r}", self.line)
        self.session = self._shaped(first, Header, "a Rollbook archive's header", None).session
        if not _ID.fullmatch(self.session):
            raise self._fault("the session's id is not 1 to 64 of the characters A-Z a-z 0-9 _ . -", None)
        self._hash, self._commitment = genesis(self.session), b""
        self._action: int | None = None
        self._standing, self._view, self._spare_dice = Standing(), ViewDigest(), SpareDice()

    def links(self) -> Iterator[ChainLink | None]:
        """Each event as soon as it is checked, and None for one that is hidden."""
        for line, fields in self._lines:
            self.line = line
            if "checkpoint" in fields:
                self._finish(self._shaped(fields, _LastLine, "a checkpoint", None).checkpoint)
                return
            yield self._check_event(fields)
        raise self._fault("the archive ends here without a checkpoint, so it is cut", self.counts.events + 1)

    def _fault(self, cause: str, seq: int | None) -> BadArchive:
        return BadArchive(cause, self.line, seq)

    def _shaped(self, fields: dict[str, Any], shape: type[T], what: str, seq: int | None) -> T:
        try:
            return msgspec.convert(fields, shape)
        except msgspec.ValidationError as error:
            raise self._fault(f"this is not {what} ({error})", seq) from None

    def _check_event(self, fields: dict[str, Any]) -> ChainLink | None:
        seq = self.counts.events = self.counts.events + 1
        event: _Stub | _Event
        if fields.get("hidden") is True:
            event = self._shaped(fields, _Stub, "a hidden event's stub", seq)
        else:
            event = self._shaped(fields, _Event, "an event", seq)
        if event.seq != seq:
            raise self._fault(f"event {event.seq} stands here, so events were dropped, added or swapped", seq)

        digest, next_, hash_ = map(bytes.fromhex, (event.proof.digest, event.proof.next, event.proof.hash))
        link = None
        if isinstance(event, _Event):
            outside = {name: fields.pop(name, None) for name in ("proof", "status", "rewound_by")}
            link = ChainLink(self._check_content(event, fields, digest), digest, next_, hash_)
            if self._checks_statuses:
                mark = self._shaped(outside, Mark, "an event's status", seq)
                self._standing.note(self.line, fields, mark)
                self._view.add_event(seq, mark.status, mark.rewound_by)
        else:
            self.counts.hidden += 1
            self._action = None
            self._standing.note_stub(seq)
            self._view.add_stub(seq)
        if next_hash(self._hash, digest, next_) != hash_:
            raise self._fault("its hash does not follow from the event before it, so the chain is broken", seq)
        if self._noted_head and self._noted_head.seq == seq and self._noted_head.hash != event.proof.hash:
            raise self._fault("its hash is not that of the head noted earlier, so the log was rewritten", seq)
        self._hash, self._commitment = hash_, next_
        return link

    def _check_content(self, event: _Event, fields: dict[str, Any], digest: bytes) -> bytes:
        body = canonical(fields)
        if sha256(body).digest() != digest:
            if sha256(unicodedata.normalize("NFC", body.decode()).encode()).digest() == digest:
                raise self._fault("its accents were saved in another Unicode form; normalise it to NFC", event.seq)
            raise self._fault("its content does not match its digest, so it was changed", event.seq)

        is_first = event.action == event.seq
        follows = 0 < event.action < event.seq if self._action is None else event.action == self._action
        if not (is_first or follows) or is_first != (event.command is not None) or (event.roll and not is_first):
            raise self._fault(
                "only an action's first event has a command and dice, and the others follow it", event.seq
            )
        self._action = event.action

        nonce = bytes.fromhex(event.nonce)
        if event.data.get("type") == "session.imported" and not event.roll:
            self.counts.imports += 1
        elif event.seq > 1 and commitment(nonce) != self._commitment:
            raise self._fault("its nonce is not the one that the event before it committed to", event.seq)
        if event.roll:
            self._check_dice(event, event.roll, nonce)
        try:
            self._spare_dice.note(event.seq, nonce, event.data)
        except ValueError as error:
            raise self._fault(str(error), event.seq) from None
        return body

    def _check_dice(self, event: _Event, roll: Roll, nonce: bytes) -> None:
        dice = NonceDice(nonce, event.command)
        for place, die in enumerate(roll.dice, 1):
            if not 1 <= die.face <= die.sides <= MOST_SIDES:
                raise self._fault(f"die {place} shows {die.face} on a d{die.sides}", event.seq)
            if roll.source == "server" and (face := dice.draw(die.sides)) != die.face:
                raise self._fault(f"die {place} shows {die.face}, but its nonce gives {face}", event.seq)
        if roll.source == "server":
            self.counts.server_dice += len(roll.dice)
        else:
            self.counts.table_dice += len(roll.dice)

    def _finish(self, checkpoint: Checkpoint) -> None:
        last = self.counts.events
        if checkpoint.seq != last or not last:
            cause = (
                f"the checkpoint is for event {checkpoint.seq}, but the archive has {last}, so it is cut or added to"
            )
            raise self._fault(cause, min(checkpoint.seq, last) + 1)
        if (checkpoint.session, checkpoint.hash) != (self.session, self._hash.hex()):
            raise self._fault("the checkpoint is for another chain than this one, so the log was rewritten", last)
        if not is_signed(checkpoint):
            raise self._fault("the checkpoint's signature is not valid", last)
        if self._key and checkpoint.key != self._key:
            raise self._fault(f"the checkpoint is signed by the key {checkpoint.key}, not by the expected one", last)
        if self._noted_head and self._noted_head.seq > last:
            raise self._fault(f"the head noted earlier is event {self._noted_head.seq}, so the log was cut", last + 1)
        if self._checks_statuses:
            self.unexplained = self._standing.check()  # before the seal, which can't say which event is false
            if checkpoint.view:
                self._check_seal(checkpoint, checkpoint.view)
            else:
                self._require_may_be_unsealed()
        if extra := next(self._lines, None):
            raise BadArchive("something follows the checkpoint", extra[0])
        self.checkpoint = checkpoint

    def _require_may_be_unsealed(self) -> None:
        if self._needs_seal == "always":
            raise self._fault("the archive is unsealed, so nothing vouches for its stubs and statuses", None)
        if self._needs_seal == "with stubs" and self.counts.hidden:
            cause = "the archive is unsealed and has stubs, which a forger could have made to hide a rewind"
            raise self._fault(f"{cause}; only if release 1.0.0 wrote it, pass --allow-unsealed", None)

    def _check_seal(self, checkpoint: Checkpoint, view: ViewSeal) -> None:
        if not (_ID.fullmatch(view.reader) and is_view_signed(checkpoint, view)):
            raise self._fault("the seal's signature is not valid, so it was changed or is another archive's", None)
        if view.digest != self._view.hex():
            raise self._fault("the stubs and statuses are not those that were sealed, so one was changed", None)
