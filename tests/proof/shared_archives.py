"""The forged and re-saved archives that `rollbook verify` and the page must judge alike.

Each case changes a member's archive of `play_an_evening`, or among `SPARE_CASES` of `play_with_spare_dice`. Both
verifiers are given the true key and last head.
"""

import codecs
import json
from collections.abc import Callable
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.proof.second_opinion import Archive, faces_of
from tests.support.servers import SIGNING_KEY

OPERATORS_KEY = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(SIGNING_KEY))
SEALED, UNSEALED = "sealed", "unsealed"
UNSEALED_STUBS = "archive is unsealed and has stubs"
NOT_AS_SEALED = "stubs and statuses are not those that were sealed"
BAD_SEAL = "seal's signature is not valid"
AGAINST_REWINDS = "but the rewinds make it"


class Case(NamedTuple):
    change: Callable  # changes an archive, or gives a file's bytes; it also gets the other reader's archive
    finding: str  # SEALED, UNSEALED, or words that both verifiers use for the fault
    readers: tuple[str, ...]

    def file(self, archives, reader):
        """`archives` holds the bytes of each reader's."""
        (other,) = archives.keys() - {reader}
        archive = Archive(archives[reader])
        content = self.change(archive, Archive(archives[other]))
        return content if isinstance(content, bytes) else bytes(archive)


CASES: dict[str, Case] = {}


def add(name, finding, change, readers=("gm", "player")):
    CASES[name] = Case(change, finding, readers)


def case(finding, readers=("gm", "player")):
    return lambda change: add(change.__name__.replace("_", " "), finding, change, readers)


def dumped(archive, **options):
    return "\n".join(json.dumps(line, **options) for line in archive.lines)


def replaced(old, new):
    def change(archive, _):
        assert old in bytes(archive)
        return bytes(archive).replace(old, new, 1)

    return change


# Saved again

add("as it came", SEALED, lambda *_: None)
add("CRLF", SEALED, lambda archive, _: bytes(archive).replace(b"\n", b"\r\n"))
add("CR", SEALED, lambda archive, _: bytes(archive).replace(b"\n", b"\r"))
add("a byte-order mark", SEALED, lambda archive, _: codecs.BOM_UTF8 + bytes(archive))
add("blank lines and spaces", SEALED, lambda archive, _: b"\n" + bytes(archive).replace(b"\n", b" \t\n\n  "))
add("sorted keys, escapes, no last newline", SEALED, lambda archive, _: dumped(archive, sort_keys=True).encode())
add("null for no rewind", SEALED, replaced(b'"status": "standing"', b'"status": "standing", "rewound_by": null'))
for order in ("le", "be"):
    for name, mark in (("marked", "\ufeff"), ("unmarked", "")):
        add(
            f"{name} UTF-16{order}",
            SEALED,
            lambda archive, _, mark=mark, order=order: (mark + bytes(archive).decode()).encode(f"utf-16-{order}"),
        )

# What has no canonical form

add("a forged text before the true one", "the same key twice", replaced(b'"text": ', b'"text": "I win.", "text": '))
add("a float", "not written as a whole number", replaced(b'"seq": 3,', b'"seq": 3.0,'))
add("a huge number", "beyond 2^53", replaced(b'"seq": 3,', b'"seq": 9007199254740993,'))
add("a key that is not ASCII", "not ASCII", replaced(b'"seq": 3,', '"seq": 3, "é": 1,'.encode()))
add("half a character", "not Unicode", replaced(b'"status": "standing"', rb'"status": "\ud800"'))
add("a line cut in two", "not one whole JSON value", replaced(b'"seq": 3,', b'"seq": 3,\n'))
add("decomposed accents", "another Unicode form", replaced("ë".encode(), "e\u0308".encode()))
add("nothing", "file is empty", lambda *_: b"")
add("no header", "not a Rollbook archive", lambda archive, _: bytes(archive).split(b"\n", 1)[1])

# The chain and the dice

add("a changed text", "does not match its digest", lambda archive, _: archive[3].update(text="Nobody joins."))
add("a dropped event", "dropped, added or swapped", lambda archive, _: archive.events.pop(3))
add("a changed commitment", "the chain is broken", lambda archive, _: archive[3]["proof"].update(next="00" * 32))
add("no last event", "cut or added to", lambda archive, _: archive.events.pop())
add("no checkpoint", "without a checkpoint", lambda archive, _: bytes(archive).rsplit(b"\n", 2)[0])
add("a second archive after it", "follows the checkpoint", lambda archive, _: bytes(archive) * 2)
add("a bad signature", "signature is not valid", lambda archive, _: archive.checkpoint.update(signature="00" * 64))
add("another key", "signed by the key", lambda archive, _: archive.sign())
add("words beside the checkpoint", "not a checkpoint", replaced(b'{"checkpoint"', b'{"text": "Hi", "checkpoint"'))
add("words in a proof", "proof", lambda archive, _: archive[3]["proof"].update(text="Hi"))
add("words in a stub", "hidden", lambda archive, _: archive[3].update(hidden=True))


@case("but its nonce gives")
def a_die_that_the_operator_loaded(archive, _):
    die = archive.first("dice.rolled")["roll"]["dice"][12]
    die["face"] = die["face"] % 6 + 1
    archive.sign(OPERATORS_KEY)


@case("its nonce is not the one")
def a_nonce_that_the_operator_chose(archive, _):
    roll = archive.first("dice.rolled")
    roll["nonce"] = "00" * 32
    for die, face in zip(roll["roll"]["dice"], faces_of(roll), strict=True):
        die["face"] = face
    archive.sign(OPERATORS_KEY)


@case("head noted earlier, so the log was rewritten")
def a_log_that_the_operator_rewrote(archive, _):
    archive.first("note.written")["text"] = "The gate is open."
    archive.sign(OPERATORS_KEY)


@case("head noted earlier, so the log was rewritten")
def a_log_rewritten_under_another_key(archive, _):
    archive.first("note.written")["text"] = "The gate is open."
    archive.sign()


# Statuses, with the seal left on, taken off, and made anew by the operator


def mark(archive, action, **fields):
    for event in archive.events:
        if event.get("action") == action:
            event.pop("rewound_by", None)
            event |= fields


def unvoid(archive):
    mark(archive, next(each["action"] for each in archive.events if each.get("status") == "void"), status="standing")


def void(archive):
    mark(archive, archive.first("jit.test_rolled")["action"], status="void", rewound_by=len(archive.events))


def void_by_a_hidden_event(archive):
    pairs = zip(archive.events[::-1], archive.events[-2::-1], strict=False)
    by = next((each["seq"] for after, each in pairs if after.get("hidden") and each.get("hidden")), 30)
    mark(archive, archive.first("jit.luck_spent")["action"], status="void", rewound_by=by)


def blame_another_rewind(archive):
    rerolled = archive.first("dice.rolled")
    mark(archive, rerolled["action"], status="rejudged", rewound_by=archive.first("rewind.ruled")["seq"])


AFTERWARDS = {
    "": lambda archive: None,
    ", unsealed": Archive.unseal,
    ", sealed by the operator": lambda archive: archive.sign(OPERATORS_KEY),
}
for forge in (unvoid, void, void_by_a_hidden_event, blame_another_rewind):
    for how, then in AFTERWARDS.items():
        name = forge.__name__.replace("_", " ") + how
        add(name, AGAINST_REWINDS, lambda archive, _, forge=forge, then=then: (forge(archive), then(archive)))

add("one event of an action void", "differs from that of its action's", lambda a, _: a[2].update(status="void"))
add("a status that is no word", "not an event's status", lambda archive, _: archive[3].update(status=["void"]))
add("no status", NOT_AS_SEALED, lambda archive, _: archive[3].pop("status"))

# Stubs and the seal

for reader, finding in (("gm", UNSEALED), ("player", UNSEALED_STUBS)):
    add(f"no seal, {reader}", finding, lambda archive, _: archive.unseal(), (reader,))
    add(f"a seal of null, {reader}", finding, lambda archive, _: archive.checkpoint.update(view=None), (reader,))
add("a public roll made a stub", NOT_AS_SEALED, lambda archive, _: archive.hide(archive.first("jit.test_rolled")))
add("the other's seal", NOT_AS_SEALED, lambda archive, other: archive.checkpoint.update(view=other.checkpoint["view"]))
add("another reader", BAD_SEAL, lambda archive, _: archive.checkpoint["view"].update(reader="m_0123456789ab"))


@case(UNSEALED_STUBS)
def a_public_roll_made_a_stub_and_no_seal(archive, _):
    archive.hide(archive.first("jit.test_rolled"))
    archive.unseal()


@case(NOT_AS_SEALED, readers=("player",))
def a_stub_filled_in(archive, whole):
    seq = next(each["seq"] for each in archive.events if each.get("hidden"))
    archive.events[seq - 1] = whole[seq]


@case(BAD_SEAL)
def a_stub_with_the_digest_to_match(archive, _):
    archive.hide(archive.first("jit.test_rolled"))
    archive.checkpoint["view"]["digest"] = archive.view_digest()


@case(BAD_SEAL)
def a_stub_sealed_by_another_key(archive, _):
    archive.hide(archive.first("jit.test_rolled"))
    archive.checkpoint["view"] = archive.copy().sign().checkpoint["view"]


@case(BAD_SEAL)
def the_seal_of_an_earlier_head(archive, _):
    earlier = archive.copy()
    earlier.events.pop()
    view = earlier.sign(OPERATORS_KEY).checkpoint["view"]
    assert view["digest"] == archive.checkpoint["view"]["digest"]
    archive.checkpoint["view"] = view


@case(BAD_SEAL)
def a_reader_that_would_write_its_own_report(archive, _):
    archive.checkpoint["view"]["reader"] = "gm\nSigned by the expected key"
    archive.sign(OPERATORS_KEY)


# Spare dice, which the operator forges and signs


def spare_die(data):
    return next(die for die in data["dice_by_role"] if die.get("spare"))


def in_a_move(archive):
    return spare_die([each["data"] for each in archive.events if "dice_by_role" in each.get("data", {})][-1])


def in_a_ruling(archive):
    revised = (each["data"] for each in archive.events if each.get("data", {}).get("type") == "rewind.action_revised")
    after = (each["after"]["events"][0]["data"] for each in revised)
    return spare_die(next(each for each in after if "dice_by_role" in each))


SPARE_CASES = {"as it came": Case(lambda *_: None, SEALED, ("gm", "player"))}
SPARE_FORGERIES = {
    "another face": (lambda die: die.update(face=die["face"] % die["sides"] + 1), "but its action's nonce gives"),
    "no sides": (lambda die: die.update(sides=0), "a spare d0 shows"),
    "a face that is no number": (lambda die: die.update(face=str(die["face"])), "dice by role can't be read"),
    "a mark that is no flag": (lambda die: die.update(spare=0), "dice by role can't be read"),
}
for find in (in_a_move, in_a_ruling):
    for name, (forge, finding) in SPARE_FORGERIES.items():
        SPARE_CASES[f"{name} {find.__name__.replace('_', ' ')}"] = Case(
            lambda archive, _, find=find, forge=forge: (forge(find(archive)), archive.sign(OPERATORS_KEY)),
            finding,
            ("gm", "player"),
        )
