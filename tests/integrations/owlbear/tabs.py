"""One person's tab on the stand-in, with the extension in its frames."""

from functools import partial
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.clients.javascript import tabs
from tests.web.windows import PATIENCE_MS, Window, fill, link, press

# Playwright's windows are private ones, where Chromium refuses storage to a frame from another site. So the room is on
# Rollbook's own site (but another origin) unless cookies are blocked. If all are, this adds what Firefox refuses.
NO_COOKIES = """
    const forbid = () => { throw new DOMException("The operation is insecure.", "SecurityError"); };
    Object.defineProperty(window, "localStorage", { get: forbid });
    Object.defineProperty(document, "cookie", { get: () => "", set() {} });
    window.BroadcastChannel = class { constructor() { forbid(); } };
"""


class Tab(tabs.Tab):
    _note, submit = Window._note, Window.submit

    def __init__(self, context, room, server, name, *, role="PLAYER", blocks=None, prefix="", **host_options):
        page = context.new_page()
        super().__init__(page, page.main_frame)
        self.errors, self.requests = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note)
        page.on("request", lambda request: self.requests.append(request.url))
        if blocks == "all cookies":
            page.add_init_script(NO_COOKIES)
        if prefix:
            page.route(f"{server.url}/**", partial(_proxy, prefix))
        self.popover, self.picker = page.frame_locator("[name=popover]"), page.frame_locator("[name=picker]")
        self.dialog, self.badge = self.popover.get_by_role("dialog"), page.locator("#action output")
        manifest = f"{server.url}{prefix}/integrations/owlbear/manifest.json"
        player = {"id": f"id-of-{name}", "name": name, "role": role, "theme": "DARK"} | host_options
        host = "localhost" if blocks else "127.0.0.1"
        page.goto(f"http://{host}:{room.server_port}/a-room/?{urlencode(player | {'manifest': manifest})}")

    def toggle(self):
        """Opens the popover, or closes it."""
        press(self.page, "Rollbook")
        return self

    def leave(self):
        self.page.evaluate("standIn.leave()")
        self.page.close()

    def paste(self, text, submit):
        fill(self.popover, your_link=text)
        press(self.popover, submit)

    def connect(self, gm):
        self.toggle().paste(link(gm), "Connect")
        return self.expect_live()

    def expect_live(self):
        expect(self.popover.locator(".connection")).to_have_text("Live")
        return self

    def expect_problem(self, words):
        expect(self.popover.get_by_role("alert").last).to_contain_text(words)

    def go(self, view):
        press(self.popover.get_by_role("navigation"), view)
        return self.popover.get_by_role("region", name=view, exact=True)

    def card(self, character):
        return self.popover.get_by_role("article", name=character, exact=True)

    def entry(self, action):
        return self.popover.locator(f'.entry[data-action="{action}"]')

    def explain(self, action):
        self.go("Log")
        self.entry(action).get_by_role("button", name="Explain action").click()
        return self.dialog

    def select(self, token):
        press(self.page.locator("#map"), token)

    def menu(self, token, entry):
        self.select(token)
        self.page.get_by_role("menuitem", name=entry).click()

    def link(self, token, character=None):
        self.menu(token, "Link to a character")
        if character:
            fill(self.picker, this_token_stands_for=character)
        press(self.picker, "Link")
        expect(self.page.locator("[name=picker]")).to_have_count(0)

    def local_items(self):
        return self.page.evaluate("window.standIn?.local() ?? []")

    def bars(self):
        """The words of each bar, and how full it is drawn, by its token."""
        parts = {}
        for item in sorted(self.local_items(), key=lambda item: item["zIndex"]):
            parts.setdefault(item["attachedTo"], []).append(item)
        return {token: _reading(items) for token, items in parts.items()}

    def expect_bars(self, **bars):
        self.until(self.bars, bars)

    def told_the_host(self):
        return self.page.evaluate("JSON.stringify(standIn.heard)")


def _proxy(prefix, route):
    url, headers = route.request.url, route.request.headers
    route.continue_(url=url.replace(f"{prefix}/", "/", 1), headers=headers | {"x-forwarded-prefix": prefix})


def _reading(items):
    match items:
        case [{"width": whole}, {"width": filled}, {"text": text}]:
            return text["plainText"], round(filled / whole, 2)
    return items  # one bar is taking the place of another
