"""What browsers, caches and monitors expect of any HTTP server."""

import pytest

from tests.support.seats import answer

PLAIN = {"Accept-Encoding": "identity"}
FILES = ["/", "/docs", "/openapi.json", "/web/main.js", "/client/index.js", "/swagger-ui/swagger-ui-bundle.js"]


def lasting(headers):
    return {name: value for name, value in headers.items() if name not in ("date", "x-request-id", "transfer-encoding")}


@pytest.mark.parametrize("path", [*FILES, "/health", "/ready", "/v1/keys", "/v1/sessions", "/absent"])
def test_head_gives_the_headers_of_get(server, path):
    head, get = server.http.head(path), server.http.get(path)
    assert (head.status_code, lasting(head.headers)) == (get.status_code, lasting(get.headers))


def test_head_in_a_session_needs_a_token_and_follows_no_stream(server, table):
    gm = table()
    for path in ("", "/stream", "/archive", "/events"):
        assert gm.request("HEAD", path).status_code == 200
        assert server.http.head(gm.path + path).status_code == 401
    assert gm.request("HEAD", "/notes").status_code == 405


@pytest.mark.parametrize("path", FILES)
def test_a_browser_asks_again_for_each_of_the_pages_files(server, path):
    assert server.http.get(path).headers.get("cache-control") == "no-cache"


def test_long_replies_are_compressed_for_those_who_take_it(server, table):
    gm = table()
    gm.post("/notes", text="Time passes. " * 500)
    token = {"Authorization": f"Bearer {gm.token}"}
    for path in (f"{gm.path}/events", f"{gm.path}/transcript", "/openapi.json", "/swagger-ui/swagger-ui-bundle.js"):
        small, plain = server.http.get(path, headers=token), server.http.get(path, headers=token | PLAIN)
        assert (small.content, small.headers.get("etag")) == (plain.content, plain.headers.get("etag"))
        assert small.num_bytes_downloaded < plain.num_bytes_downloaded / 2
        assert "accept-encoding" in small.headers["vary"]
    assert "content-encoding" not in gm.request("GET", "/events", headers={"Accept-Encoding": "br, gzip;q=0"}).headers
    assert "content-encoding" not in gm.request("GET", "/me").headers
    with server.http.stream("GET", f"{gm.path}/stream", headers=token) as stream:
        assert "content-encoding" not in stream.headers


@pytest.mark.parametrize("prefix", ["//elsewhere.example", "https://elsewhere.example", "rollbook", '/a"b'])
def test_a_prefix_that_is_no_path_is_ignored(table, prefix):
    gm = table()
    sent = gm.request("POST", "/notes", json={"text": "!"}, headers={"X-Forwarded-Prefix": prefix})
    assert sent.headers["location"].startswith(gm.path)


def roll(gm, key):
    return answer(gm.request("POST", "/rolls", json={"notation": "d20"}, headers={"Idempotency-Key": key}), 201)


@pytest.mark.parametrize("keys", [('"abc"', "abc"), ("abc", '"abc"'), ('a"b\\c', '"a\\"b\\\\c"')])
def test_a_key_is_the_same_in_quotes(table, keys):
    gm = table()
    assert roll(gm, keys[0]) == roll(gm, keys[1]) != roll(gm, '"another"')


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"text": "a",}', "trailing comma"),
        (rb'{"text": "\ud83c\udfb2",}', "trailing comma"),
        (rb'{"text": "\ud83c"}', "lone surrogate"),
        (rb'{"text": "\udfb2 and more"}', "lone surrogate"),
        (b'{"text": "\xff"}', "Invalid UTF-8"),
    ],
)
def test_a_malformed_body_is_told_its_own_fault_alone(table, body, cause):
    detail = answer(table().request("POST", "/notes", content=body), 400)["detail"]
    assert cause in detail
    assert ("surrogate" in detail) == ("surrogate" in cause)
