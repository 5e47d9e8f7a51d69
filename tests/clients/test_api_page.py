"""Holds the tables of docs/api.md against the source."""

import re

import msgspec

from rollbook import limits
from rollbook.dice.branches import MOST_BRANCHES
from rollbook.errors import Code
from rollbook_schemas.commands import Command
from rollbook_schemas.events import Event
from rollbook_schemas.queries import EventsQuery, Limit
from tests.clients.tables import DOCUMENT, OPERATIONS
from tests.support.servers import ROOT

PAGE = (ROOT / "docs/api.md").read_text()
SCHEMAS = DOCUMENT["components"]["schemas"]
WHO = {
    "opener": "host",
    "gm operator": "GM, operator",
    "gm": "GM",
    "gm player": "GM, player",
    "gm player spectator": "member",
}

CONSTANTS = {
    "HEADER_BYTES": "Bytes in a request's URL and headers",
    "REQUEST_SECONDS": "Seconds to send a request's headers, and then each part of its body",
    "BODY_LEAST_BYTES": "Minimum bytes in each timed part of a body, except the last",
    "BODY_BYTES": "Bytes in a body",
    "BURST_SECONDS": "Requests in a burst, as a multiple of the rate limit",
    "JSON_DEPTH": "Levels of nesting in a body",
    "ARCHIVE_BYTES": "Bytes in an imported archive",
    "ARCHIVE_LINE_CHARACTERS": "Characters in an archive's line",
    "UPLOADED_LINE_CHARACTERS": "Characters in an archive's line, when sent to `POST /v1/archives`",
    "UPLOADED_LINE_VALUES": "JSON keys and values in an archive's line, when sent to `POST /v1/archives`",
    "IDEMPOTENCY_KEY_CHARACTERS": "Characters in an `Idempotency-Key`",
    "CALLERLESS_KEY_LEAST_CHARACTERS": "Minimum characters in an `Idempotency-Key` sent with no token",
    "HOST_KEYS": "Host keys on a server",
    "STORAGE_BYTES": "Bytes in a session's events, unless the operator sets another limit",
    "STORAGE_RESERVE_BYTES": "Extra bytes that a full session may use to replace a token or call off a deletion",
    "DELETION_SECONDS": "Seconds from a GM's deletion to the erasure",
    "MEMBERS": "Members in a session",
    "CHARACTERS": "Game characters in play in a session",
    "RETIRED_BYTES": "Bytes in a session's retired and voided characters",
    "INVITATIONS": "Open invitations in a session",
    "ROLLS_PER_REVEAL": "Rolls that one reveal opens",
    "STATISTICS_ITEMS": "Items in the dice statistics",
    "STATISTICS_FACES": "Face counts in the dice statistics, over all items",
    "STATISTICS_MEMBERS": "Members whose d20s the dice statistics list",
    "STATISTICS_CHARACTERS": "Game characters whose d20s the dice statistics list",
    "STATISTICS_SITTING_ROWS": "Entries in the dice statistics' `sittings`, over all members and characters",
    "OFFERS": "Offers for a character",
    "OPEN_DISPUTES_PER_MEMBER": "Open disputes of a member",
    "SHEETS_BYTES": "Bytes in all of a session's sheets in play",
    "DISPUTES_PER_EXPLANATION": "Disputes in an action's explanation",
    "ACTIONS_PER_REWIND": "Actions that one ruling changes",
    "REWIND_BYTES": "Bytes in the actions that one ruling changes, old and new versions together",
    "HELD_EVENTS_BYTES": "Bytes of the log that one ruling or one reply may need in memory",
    "PAGE_BYTES": "Bytes in a page's items, unless it has only one",
    "REQUESTS_PER_SESSION": "Requests under way in a session, per process",
    "BODY_BYTES_PER_SESSION": "Bytes in the bodies of a session's requests under way, per process",
    "READS_AT_ONCE": "Reads of a session that run at once, per process",
    "READS_PER_MEMBER": "Reads of a member that run or are being sent at once, per process",
    "READ_WAIT_SECONDS": "Seconds that a read waits for its member's turn, and again for its session's",
    "SURE_REQUESTS": "Requests that a member may have under way even when the session is at its limit",
    "SHORT_BYTES": "Bytes in a body or a reply that is let through even when the session is at its limit",
    "LONG_READ_BYTES": "Bytes fetched after which a read is *long*; a session runs one long read at a time",
    "WAITING_LONG_READS": "Long reads that wait in a session, per process",
    "DOWNLOADS_PER_SESSION": "Archives and transcripts being sent in a session, per process",
    "UNSENT_BYTES_PER_SESSION": "Bytes of unsent replies in a session, per process",
    "CHAT_BYTES": "Bytes in an old chat's file, LevelDB folder or unpacked ZIP",
    "UPLOADED_CHAT_BYTES": "Bytes in an old chat sent to `POST /v1/chat-imports`",
    "CHAT_MESSAGE_CHARACTERS": "Characters in a line of an uploaded chat, or in a Roll20 message",
    "CHAT_ROLLS": "Rolls in an imported chat",
    "IMPORTS_AT_ONCE": "Imports at once, per process",
    "WAITING_IMPORTS": "Imports waiting their turn, per process",
    "CACHE_BYTES": "Bytes of sessions' states, as JSON, that a process keeps in memory",
    "STREAMS_PER_MEMBER": "Open streams of a member, per process",
    "STREAMS_PER_PROCESS": "Open streams per process",
    "STALLED_READER_SECONDS": "Seconds that a client may stop reading before its connection is cut",
    "TICKET_SECONDS": "Seconds that a stream ticket lasts",
    "WEBHOOKS": "Webhooks in a session",
    "WEBHOOK_URL_CHARACTERS": "Characters in a webhook's URL",
    "WEBHOOK_ANSWER_SECONDS": "Seconds for a webhook's receiver to answer",
    "WEBHOOK_ANSWER_BYTES": "Bytes read of a webhook receiver's answer",
    "WEBHOOK_WAIT_SECONDS": "Seconds of back-off between a webhook's attempts",
    "WEBHOOK_RETRY_SECONDS": "Seconds that a failing webhook is retried",
    "WEBHOOK_LEASE_SECONDS": "Seconds until another process takes over a crashed one's webhook",
    "WEBHOOK_DELIVERIES_PER_PROCESS": "Webhooks being delivered, per process",
    "WEBHOOK_RETRIES_PER_PROCESS": "Failing webhooks being retried, per process, counted separately",
    "DISCORD_MESSAGE_CHARACTERS": "Characters in a Discord message",
}


def rows(heading):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    bodies = re.findall(r"^\|---.*\n((?:\|.*\n)+)", section, re.MULTILINE)
    return [line[2:-2].split(" | ") for body in bodies for line in body.splitlines()]


def names(cell):
    return re.findall("`(.*?)`", cell)


def test_routes_and_who_may_call_them():
    def row(operation):
        route = f"{operation['method']} {operation['path'].removeprefix('/v1/sessions/{session}')}"
        roles = " ".join(operation["x-roles"])
        return route.strip(), WHO.get(roles, roles)

    listed = {route: who for routes, who, _ in rows("Routes") for route in names(routes)}
    assert listed == dict(row(each) for each in OPERATIONS.values() if "x-system" not in each)


def test_the_fields_of_every_action():
    assert {name for fields, _ in rows("Actions") for name in names(fields)} == {*Command.__struct_fields__}


def test_the_fields_of_an_event():
    assert {name for fields, _ in rows("Events") for name in names(fields)} == {*Event.__struct_fields__}


def test_error_codes():
    assert {code: int(status) for code, status, _ in rows("Errors")} == {f"`{c.name}`": c.status for c in Code}


def test_limits():
    note = SCHEMAS["WriteNote"]["properties"]
    search = msgspec.json.schema(EventsQuery)["$defs"]["EventsQuery"]["properties"]["q"]
    of_fields = {
        "Items on a page": msgspec.json.schema(Limit)["maximum"],
        "Characters in a name": SCHEMAS["AddMember"]["properties"]["name"]["maxLength"],
        "Characters in a note or a reason": note["text"]["maxLength"],
        "Characters in `entropy`": note["entropy"]["anyOf"][0]["maxLength"],
        "Characters in an `external_id`": note["external_id"]["anyOf"][0]["maxLength"],
        "Entries in a webhook's `types`": SCHEMAS["AddWebhook"]["properties"]["types"]["anyOf"][0]["maxItems"],
        "Characters in a search": search["anyOf"][0]["maxLength"],
        "Edits in one ruling": SCHEMAS["PreviewRewind"]["properties"]["edits"]["maxItems"],
        "Runs of a rule for one preview": MOST_BRANCHES,
        "Dice in `faces`": note["faces"]["anyOf"][0]["maxItems"],
        "Entries in `meta`": SCHEMAS["CallersIds"]["maxProperties"],
        "Characters in a value of `meta`": SCHEMAS["CallersIds"]["additionalProperties"]["maxLength"],
    }
    others = {CONSTANTS.get(name, name): value for name, value in vars(limits).items() if name.isupper()}
    assert {what: int(limit.replace(",", "")) for what, limit in rows("Limits")} == of_fields | others
