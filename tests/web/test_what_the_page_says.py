"""What the page says is true, stays long enough to be read, and leaves the keyboard a place to go on from."""

from playwright.sync_api import expect

from tests.web.windows import fill, press

WIDE_PHONE = {"width": 390, "height": 664}


def test_the_past_is_said_to_be_as_it_was_played_and_the_focus_comes_back(table, window):
    seat = table()
    seat.create("ken")
    wound = seat.play("wounds", character="ken")
    gm = window(seat)
    gm.rule(wound, "Void")
    gm.submit("Confirm the ruling", reason="It missed.")
    expect(gm.entry(wound)).to_have_attribute("data-status", "void")
    expect(gm.entry(wound).get_by_role("button", name="Explain action")).to_be_focused()

    press(gm.explain(wound), "See the sheets then")
    expect(gm.page.locator(".moment")).to_contain_text("the sheets as they were played")
    expect(gm.page.locator(".moment .tag")).to_have_text("Void")
    expect(gm.card("Ken")).to_contain_text("2 / 3")
    press(gm.page, "Back to now")
    expect(gm.card("Ken")).to_contain_text("3 / 3")
    expect(gm.page.locator(".moment")).to_be_focused()


def test_a_finding_goes_with_its_file(table, window):
    seat = table()
    archive = {"name": "log.jsonl", "mimeType": "text/plain", "buffer": seat.archive()}
    proof = window(seat).go("Proof")
    proof.get_by_text("Check a saved archive").click()
    proof.get_by_label("Archive file").set_input_files(archive)
    press(proof, "Check the file")
    expect(proof.locator("[data-tone=good]")).to_be_visible()
    proof.get_by_label("Archive file").set_input_files(archive | {"name": "other.jsonl", "buffer": b"{}"})
    expect(proof.locator("[data-tone=good]")).to_have_count(0)


def test_a_failure_says_when_the_server_is_back(table, window):
    gm = window(table())
    box = gm.page.locator(".free-roll")
    box.get_by_label("Dice formula").fill("d6")
    gm.page.route("**/v1/**", lambda route: route.abort())
    press(box, "Roll")
    expect(box.get_by_role("alert")).to_contain_text("The server does not answer")
    gm.page.unroute("**/v1/**")
    expect(box.locator(".outcome")).to_have_text("The server was out of reach, and is back. Try again.")


def test_a_refusal_on_a_phone_outlasts_the_preview_that_follows_it(table, window):
    seat = table("jit")
    seat.create("ken")
    gm = window(seat, viewport=WIDE_PHONE, has_touch=True, is_mobile=True)
    gm.go("Play")
    previews = []
    gm.page.route("**/previews", lambda route: previews.append(route))
    refusal = {"code": "rules_refuse", "detail": "Not just now."}
    gm.page.route(
        "**/jit/tests", lambda route: route.fulfill(status=409, json=refusal, content_type="application/problem+json")
    )
    with gm.page.expect_request(lambda sent: "previews" in sent.url and "difficulty" in sent.post_data):
        form = gm.play("Test", attribute="Life", difficulty=12)
    expect(form.get_by_role("alert")).to_be_visible()
    gm.page.route("**/previews", lambda route: route.continue_())  # or one that is sent later would be held for ever
    for held in previews:
        held.continue_()
    expect(form.locator(".chances")).to_be_visible()
    expect(form.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_an_action_that_a_ruling_made_secret_is_revealed_after_all_of_it_is_shown(table, window):
    seat = table()
    seat.create("ken")
    seat.create("troll", secret=True)
    check = seat.play("checks", character="ken", skill="will", note="It smells blood.", meta={"scene": "crypt"})
    seat.rewind("amend", check, changes={"character": "troll"})
    gm = window(seat)

    press(gm.explain(check), "Reveal")
    for words in ("Troll rolls Will", "It smells blood.", "crypt", f"reveals action {check['action']}"):
        expect(gm.dialog.locator(".preview")).to_contain_text(words)
    gm.submit("Reveal")
    expect(gm.explain(check).get_by_role("button", name="Make a ruling")).to_be_visible()
    expect(gm.dialog.get_by_role("button", name="Reveal")).to_have_count(0)


def test_a_ruling_on_another_action_settles_the_dispute_that_it_answers(table, window):
    seat = table()
    player = seat.invite()
    first, second = (player.post("/rolls", notation=die) for die in ("d6", "d8"))
    player.post("/disputes", target=second["action"], reason="The first was a slip.")
    gm = window(seat)

    preview = gm.rule(first, "Void")
    gm.dialog.get_by_role("group", name="It also answers").get_by_label("The first was a slip.").check()
    expect(preview).to_contain_text(f"Would settleAda's dispute of #{second['action']}")
    fill(gm.dialog, reason="So it was.")
    gm.submit("Confirm the ruling")
    assert [each["status"] for each in seat.get("/disputes")["items"]] == ["rewound"]
    expect(gm.page.get_by_role("button", name="Review")).to_have_count(0)


def test_a_time_that_the_sender_gave_is_marked_wherever_it_shows(table, window):
    seat = table()
    told = seat.post("/notes", text="We met at the inn.", happened_at="2021-03-04T19:00:00Z")
    logged = seat.post("/notes", text="And today we go on.")
    gm = window(seat, timezone_id="UTC", locale="en-GB")
    expect(gm.entry(logged).locator("time")).not_to_contain_text("sender")
    for place in (gm.entry(told), gm.explain(told)):
        expect(place.locator("time")).to_have_text("4 Mar 2021, 19:00 (sender's time)")
    press(gm.dialog, "See the sheets then")
    expect(gm.page.locator(".moment time")).to_have_text("4 Mar 2021, 19:00 (sender's time)")
