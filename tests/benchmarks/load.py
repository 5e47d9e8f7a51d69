"""Load from wrk, at 64 connections."""

import json
import subprocess
import uuid
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.benchmarks.report import alternating, say

CONNECTIONS, SECONDS = 64, 3


class Target(NamedTuple):
    path: str
    token: str = "none"
    etag: str = ""


def wrk(url, targets, body=None, *, keyed=False, seconds=SECONDS):
    """Requests a second, and their p99 in milliseconds. With no body they are GETs."""
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=10s", f"-s{Path(__file__).with_name('load.lua')}"]
    arguments = [
        json.dumps(body) if body else "",
        uuid.uuid4().hex if keyed else "",
        *(part for each in targets for part in each),
    ]
    output = subprocess.run(["wrk", *options, url, "--", *arguments], capture_output=True, text=True, check=True).stdout
    requests, duration, p99, failed = map(float, output.splitlines()[-1].split())
    assert not failed, output
    return requests / duration, p99


def race(runs, contenders):
    """Warms them up, has them take turns, and says how each did. Gives each one's rates, and its median p99."""
    for warm_up in contenders.values():
        warm_up(seconds=1)
    results = alternating(runs, contenders)
    rates = {name: [rate for rate, _ in each] for name, each in results.items()}
    p99 = {name: median(p99 for _, p99 in each) for name, each in results.items()}
    for name, each in rates.items():
        say(name, f"{median(each):,.0f}/s ({min(each):,.0f} to {max(each):,.0f}), p99 {p99[name]:.0f} ms")
    return rates, p99
