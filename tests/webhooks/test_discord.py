"""The Discord format, against a stand-in that answers as Discord's documentation says."""

import re
from datetime import datetime

import pytest

from rollbook import limits
from tests.support.receivers import Reply, add_webhook, listed, once
from tests.support.seats import data
from tests.support.servers import eventually, sql


def feed(gm, receiver, **fields):
    return add_webhook(gm, receiver, format="discord", **fields)


def test_each_action_is_one_message(gm, receive):
    ada, channel = gm.invite(), receive()
    webhook = feed(gm, channel, url=f"{channel.url}?thread_id=7", audience="gm")
    roll = gm.on_behalf_of(ada).post("/rolls", notation="d20 + 2", faces=[14], visibility="private", note="a leap")
    once(gm, webhook, lag=0)
    gm.rewind("void", roll)
    once(gm, webhook, lag=0)

    assert channel.contents == [
        "**Ada** (via Mira) (table dice) (note: a leap)\n`5` (private) Ada rolls: 1d20 (14) + 2 = 16",
        "**Mira**\n`6` (private) Mira voids action 5: a ruling\n"
        "`7` (private) Action 5 is void: Ada rolls: 1d20 (14) + 2 = 16",
    ]
    assert channel.requests[0].path == "/hooks/hush-hush?thread_id=7&wait=true"


@pytest.mark.parametrize("pasted", ["/api", "/api/v6", "/api/v10"])
def test_it_posts_to_version_10_as_a_bot_whatever_was_pasted(gm, receive, pasted):
    channel = receive()
    feed(gm, channel, url=f"http://127.0.0.1:{channel.port}{pasted}/webhooks/12/a-b_C?thread_id=7")
    gm.post("/notes", text="Hello.")
    [request] = channel.gets(1)
    assert request.path == "/api/v10/webhooks/12/a-b_C?thread_id=7&wait=true"
    assert re.fullmatch(r"DiscordBot \(https://\S+, [\d.]+\)", request.headers["user-agent"])


def test_only_a_gms_feed_has_a_rewinds_hidden_reason(gm, receive):
    roll, hidden, public = gm.post("/rolls", notation="d6"), receive(), receive()
    webhooks = [feed(gm, hidden, audience="gm"), feed(gm, public)]
    gm.rewind("void", roll, reason="whisper", visibility="gm")
    for webhook in webhooks:
        once(gm, webhook, lag=0)
    assert ["whisper" in channel.contents[-1] for channel in (hidden, public)] == [True, False]


def test_what_users_write_stays_text(gm, receive):
    ada, channel = gm.invite("**@everyone\\"), receive()
    webhook = feed(gm, channel)
    ada.post("/notes", text="<@&1> [a](https://b.invalid)\n# `c` ||d|| ~~e~~ _f_ :smile:\n> g")
    once(gm, webhook, lag=0)
    name, [message] = r"\*\*\@everyone\\", channel.requests
    text = r"\<\@&1\> \[a\](https\://b.invalid) # \`c\` \|\|d\|\| \~\~e\~\~ \_f\_ \:smile: \> g"
    assert message.json == {
        "content": f"**{name}**\n`5` {name} notes: {text}",
        "allowed_mentions": {"parse": []},
        "flags": 4,
    }


def test_long_actions_fit_and_a_roll_keeps_its_total(gm, receive):
    loud, channel = gm.invite("🎲*" * 100, "gm"), receive()
    webhook = feed(gm, channel)
    roll = loud.post("/rolls", notation="1000d100", note="_" * 10_000)
    for text in ("🎲" * 10_000, "\\" * 10_000):
        loud.post("/notes", text=text)
    for _ in range(60):  # more than is read at once
        gm.post("/rolls", notation="200d6")
    rewind = gm.on_behalf_of(loud).rewind("back", roll, reason="*" * 10_000)
    once(gm, webhook, lag=0)

    contents = channel.contents
    assert len(contents) == 64
    assert 1900 < max(len(each.encode("utf-16-le")) // 2 for each in contents) <= limits.DISCORD_MESSAGE_CHARACTERS
    assert contents[0].endswith(f" = {data(roll)['total']}")
    assert contents[-1].endswith(f"… and {len(rewind['events']) - 12} more")
    for content in contents:  # no cut has parted a character from its backslash
        assert re.findall(r"[\\*_]", re.sub(r"\\[\\*_]", "", content)) == ["*"] * 4


def test_429_is_obeyed_and_the_message_is_sent_again(gm, receive):
    endless = {"content-length": 10**9, "retry-after": "0"}
    channel = receive(
        Reply(429, endless, b" " * 2 * limits.WEBHOOK_ANSWER_BYTES),
        Reply(429, {"retry-after": "1"}, b'{"message": "Rate limited.", "retry_after": 600.5, "global": false}'),
    )
    webhook = feed(gm, channel)
    gm.post("/notes", text="Patience.")
    assert once(gm, webhook, status="retrying")["last_error"] == "The receiver answered 429."

    def wait():
        shown = listed(gm, webhook)
        return datetime.fromisoformat(shown["retry_at"]) - datetime.fromisoformat(shown["last_error_at"])

    eventually(lambda: wait().total_seconds() == 600.5)
    assert len(channel.requests) == 2
    sql(gm.server.settings["database_url"], "UPDATE webhooks SET due_at = now()")
    once(gm, webhook, lag=0)
    assert channel.contents == ["**Mira**\n`4` Mira notes: Patience."] * 3


def test_it_pauses_when_discord_says_that_the_next_would_be_too_many(gm, receive):
    channel = receive(Reply(200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset-after": "600"}))
    webhook = feed(gm, channel)
    _, head = (gm.post("/notes", text=text)["action"] for text in "ab")
    paused = "SELECT FROM webhooks WHERE checked = $1 AND due_at > now() + interval '5 minutes'"
    eventually(lambda: sql(gm.server.settings["database_url"], paused, head))
    assert (once(gm, webhook, status="active")["lag"], len(channel.requests)) == (1, 1)


@pytest.mark.parametrize("status", [401, 404])
def test_a_webhook_that_discord_does_not_know_stops(gm, receive, status):
    channel = receive(Reply(status, body=b'{"message": "Unknown Webhook", "code": 10015}'))
    webhook = feed(gm, channel)
    gm.post("/notes", text="Anybody?")
    assert once(gm, webhook, status="stopped")["last_error"] == f"The receiver answered {status}."
    assert len(channel.requests) == 1


def test_a_message_that_discord_refuses_is_passed_over(gm, receive):
    channel = receive(Reply(400, body=b'{"message": "Blocked.", "code": 200000}'))
    webhook = feed(gm, channel)
    blocked, _ = (gm.post("/notes", text=text)["action"] for text in ("A rude word.", "Onward."))
    shown = once(gm, webhook, lag=0, status="active")
    assert shown["last_error"] == f"The receiver answered 400, so message {blocked} was passed over."
    assert shown["last_error_at"]
    assert [content.split(": ")[1] for content in channel.contents] == ["A rude word.", "Onward."]
