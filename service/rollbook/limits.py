"""The limits that are not a field's own. Each is well above what a real table needs."""

HEADER_BYTES = 64 * 1024
REQUEST_SECONDS = 30
BODY_LEAST_BYTES = 16 * 1024  # in each REQUEST_SECONDS, until the body ends
BODY_BYTES = 256 * 1024
ARCHIVE_BYTES = 2 * 1024**3
ARCHIVE_LINE_CHARACTERS = 16 * 1024**2
UPLOADED_LINE_CHARACTERS = 4 * 1024**2
UPLOADED_LINE_VALUES = 250_000  # keys too
BURST_SECONDS = 10  # a caller may use so many seconds of the rate limit at once
JSON_DEPTH = 16
IDEMPOTENCY_KEY_CHARACTERS = 255
CALLERLESS_KEY_LEAST_CHARACTERS = 32

HOST_KEYS = 10_000
STORAGE_BYTES = 1024**3  # of a session's events, unless the operator gives it another limit
STORAGE_RESERVE_BYTES = 64 * 1024**2  # beyond that, for replacing a token and calling off a deletion
DELETION_SECONDS = 7 * 24 * 3600

MEMBERS = 200
CHARACTERS = 1000  # in play
RETIRED_BYTES = 24 * 1024**2  # of the characters who are retired, or whose creation is void
INVITATIONS = 100
ROLLS_PER_REVEAL = 1000
OFFERS = 1000
SHEETS_BYTES = 8 * 1024**2
OPEN_DISPUTES_PER_MEMBER = 100
DISPUTES_PER_EXPLANATION = 1000

ACTIONS_PER_REWIND = 10_000
REWIND_BYTES = 16 * 1024**2  # of the actions that it changes, before and after
HELD_EVENTS_BYTES = 80 * 1024**2  # that a rewind reaches across, or that one answer is made from
PAGE_BYTES = 2 * 1024**2

STATISTICS_ITEMS = 1000
STATISTICS_FACES = 50_000  # in all the items' counts
STATISTICS_MEMBERS = 250  # former members have rolled too
STATISTICS_CHARACTERS = 100
STATISTICS_SITTING_ROWS = 6000  # one for each sitting in which a listed member or character rolled

STREAMS_PER_MEMBER = 50
STREAMS_PER_PROCESS = 10_000
STALLED_READER_SECONDS = 20
TICKET_SECONDS = 12 * 3600

REQUESTS_PER_SESSION = 2000
SURE_REQUESTS = 10  # of a member, however many the others have
SHORT_BYTES = 16 * 1024  # of a body or a reply that always finds room
BODY_BYTES_PER_SESSION = 8 * 1024**2
READS_AT_ONCE = 4  # in a session; the others wait
READS_PER_MEMBER = 4  # being worked on or sent; the others wait
READ_WAIT_SECONDS = 30
LONG_READ_BYTES = 4 * 1024**2
WAITING_LONG_READS = 8
DOWNLOADS_PER_SESSION = 50
UNSENT_BYTES_PER_SESSION = 64 * 1024**2

CHAT_BYTES = 256 * 1024**2  # of a file or a store, and of all that is unpacked from a ZIP
UPLOADED_CHAT_BYTES = 64 * 1024**2
CHAT_MESSAGE_CHARACTERS = 512 * 1024  # of Roll20's, or in an upload
CHAT_ROLLS = 200_000

IMPORTS_AT_ONCE = 2
WAITING_IMPORTS = 14
CACHE_BYTES = 32 * 1024**2  # of the sessions' states as JSON

WEBHOOKS = 10
WEBHOOK_URL_CHARACTERS = 2000
WEBHOOK_ANSWER_SECONDS = 10
WEBHOOK_ANSWER_BYTES = 16 * 1024
WEBHOOK_LEASE_SECONDS = 30  # well above the time for an answer, which must fit into it
WEBHOOK_WAIT_SECONDS = 3600
WEBHOOK_RETRY_SECONDS = 3 * 24 * 3600
WEBHOOK_DELIVERIES_PER_PROCESS = 100
WEBHOOK_RETRIES_PER_PROCESS = 50
DISCORD_MESSAGE_CHARACTERS = 2000
