"""`make bench`: everything in one go, on one Postgres, as medians of alternating runs."""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from rollbook.embedded import EmbeddedPostgres
from tests.benchmarks.bounds import bounds
from tests.benchmarks.folding import folding
from tests.benchmarks.many_characters import many_characters
from tests.benchmarks.many_sessions import many_sessions
from tests.benchmarks.moves import moves
from tests.benchmarks.old_chats import old_chats
from tests.benchmarks.reading import reading
from tests.benchmarks.scaling import scaling
from tests.benchmarks.since_first_release import since_first_release
from tests.benchmarks.streams import streams
from tests.benchmarks.throughput import throughput
from tests.support.servers import sql

ALL = (
    throughput,
    reading,
    folding,
    since_first_release,
    many_sessions,
    many_characters,
    moves,
    scaling,
    old_chats,
    streams,
    bounds,
)
PARTS = {part.__name__: part for part in ALL}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark {unknown.pop()}; there are {', '.join(PARTS)}.")
if not shutil.which("wrk"):
    sys.exit("The benchmarks need wrk on PATH.")

with tempfile.TemporaryDirectory() as folder:
    Path(folder).chmod(0o711)
    with EmbeddedPostgres(Path(folder)) as postgres:
        version, *durability = (
            sql(postgres.url, f"SHOW {name}")[0][0] for name in ("server_version", "fsync", "synchronous_commit")
        )
        assert durability == ["on", "on"]
        print(f"{os.cpu_count()} cores, Python {platform.python_version()}, Postgres {version}, durable commits")
        for name in sys.argv[1:] or PARTS:
            print(f"\n{name}")
            PARTS[name](postgres.url)
