"""A browser window on the page, used as a person would use it: by labels and roles."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

PATIENCE_MS = 60_000  # only keeps a failing test from hanging
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1366, "height": 900}
# Chromium logs every refusal and lost connection. Those are the API's to give; a missing file is not.
API_REFUSAL = re.compile(r"Failed to load resource.* \S+/v1/")


def link(seat):
    return f"{seat.server.url}/#session={seat.session}&token={seat.token}"


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def last_command(seat):
    """Without its `type`."""
    command = seat.get(f"/actions/{seat.get()['head']['seq']}")["command"]
    return {name: value for name, value in command.items() if name != "type"}


def fill(within, **fields):
    """Fields are named as their labels are, with underscores for spaces."""
    for name, value in fields.items():
        title = name if name.isupper() else name.replace("_", " ").capitalize()
        control = within.get_by_label(title, exact=True).or_(within.get_by_role("group", name=title, exact=True))
        match control.evaluate("control => control.type"):
            case "fieldset":
                control.get_by_label(value, exact=True).check()
            case "select-one":
                control.select_option(label=value)
            case "checkbox":
                control.set_checked(value)
            case _:
                control.fill(str(value))


class Window:
    def __init__(self, browser, where, *, viewport=DESKTOP, prepare=None, **context):
        self.page = page = browser.new_context(viewport=viewport, **context).new_page()
        self.errors, self.requests = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note)
        page.on("request", lambda request: self.requests.append(request))
        self.dialog, self.entries = page.get_by_role("dialog"), page.locator(".entry")
        if prepare:
            prepare(page)
        page.goto(where if isinstance(where, str) else link(where))
        if not isinstance(where, str):
            self.expect_connection("Live")

    def _note(self, message):
        said = f"{message.text} {message.location['url']}"
        if message.type in ("error", "warning") and not API_REFUSAL.match(said):
            self.errors.append(said)

    def expect_connection(self, state):
        expect(self.page.get_by_role("status")).to_have_text(state)

    def panel(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def go(self, name):
        tabs = self.page.get_by_role("navigation")
        expect(tabs).to_be_visible()
        if not tabs.get_by_role("button", name=name, exact=True).is_visible():
            press(tabs, "Records")  # as on a phone
        press(tabs, name)
        return self.panel(name)

    def card(self, character):
        return self.page.get_by_role("article", name=character, exact=True)

    def entry(self, action):
        """By its number, or by the reply that it was made with."""
        return self.page.locator(f'.entry[data-action="{action["action"] if isinstance(action, dict) else action}"]')

    def explain(self, action):
        self.entry(action).get_by_role("button", name="Explain action").click()
        return self.dialog

    def submit(self, name, /, **fields):
        """Fills in the dialog, and waits until the server has taken it."""
        fill(self.dialog, **fields)
        press(self.dialog, name)
        expect(self.dialog).to_have_count(0)

    def choose(self, action):
        press(self.page.get_by_role("group", name="Actions"), action)
        return self.page.locator(".game-action form")

    def play(self, action, *, faces=None, **fields):
        """Gives the form, which holds the result or the refusal."""
        form = self.choose(action)
        if faces:
            form.get_by_text("More", exact=True).click()
            fields["faces_rolled_by_hand"] = faces
        fill(form, **fields)
        press(form, action)
        expect(form.locator(".outcome")).to_be_visible()
        return form

    @contextmanager
    def clicks(self, expected):
        """Holds that what is done meanwhile takes so many clicks."""
        self.page.evaluate("() => { window.clicks = 0; document.onmouseup = () => { window.clicks++ } }")
        yield
        assert self.page.evaluate("window.clicks") == expected

    def rule(self, action, mode):
        press(self.explain(action), "Make a ruling")
        self.dialog.get_by_role("radio", name=re.compile(f"^{mode}")).check()
        return self.dialog.locator(".preview:not([aria-busy])")
