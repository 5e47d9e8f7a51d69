"""A world in the stand-in for Foundry, and its users' clients."""

import json
import time
from types import SimpleNamespace
from urllib.parse import quote

from playwright.sync_api import expect

from tests.clients.javascript.tabs import PATIENCE_SECONDS

expect.set_options(timeout=1000 * PATIENCE_SECONDS)

ILSE, OGRE, GOBLIN = "Actor.ilse", "Actor.ogre", "Scene.cave.Token.first.Actor.goblin"
HP, TEMP = "system.attributes.hp.value", "system.attributes.hp.temp"
OWNER_HOVER, ALWAYS = 20, 50  # to whom a token shows its name


def actor(name, hp, *owners, is_linked=True, **more):
    system = {"attributes": {"hp": {"value": hp, "max": hp, "temp": None}}}
    token = {"name": name, "actorLink": is_linked, "displayName": ALWAYS}
    return {"name": name, "owners": owners, "prototypeToken": token, "system": system} | more


def die(sides, *faces, kind="Die"):
    return {"class": kind, "faces": sides, "results": [{"result": face, "active": True} for face in faces]}


def rolled(formula, total, *terms, **more):
    return {"class": "Roll", "formula": formula, "total": total, "terms": terms} | more


def d20(face):
    return rolled("1d20", face, die(20, face))


def pf2e_damage(total, **options):
    """`1d6 + 4` slashing on a 3, and `1d6` persistent fire on a 5."""
    plus_four = {"class": "ArithmeticExpression", "operator": "+", "operands": [die(6, 3), {"number": 4}]}
    parts = [
        rolled("(1d6 + 4)[slashing]", 7, {"class": "Grouping", "term": plus_four}, options={"flavor": "slashing"}),
        rolled("1d6[persistent,fire]", 0, die(6, 5), options={"flavor": "persistent,fire"}),
    ]
    formulas, results = [each["formula"] for each in parts], [{"result": each, "active": True} for each in (7, 0)]
    pool = {"class": "InstancePool", "terms": formulas, "rolls": parts, "results": results}
    return rolled(f"{{{','.join(formulas)}}}", total, pool, options=options)


def inline(roll):
    """As Foundry writes `[[1d6]]` into a message."""
    return f'<a class="inline-roll inline-result" data-roll="{quote(json.dumps(roll))}">{roll["total"]}</a>'


def speaker(uuid):
    parts = uuid.split(".")
    return {kind.lower(): id_ for kind, id_ in zip(parts[::2], parts[1::2], strict=True)}


DOCUMENTS = {
    "User.mira": {"name": "Mira", "role": 4},
    "User.ada": {"name": "Ada", "role": 1},
    "User.bo": {"name": "Bo", "role": 1},
    ILSE: actor("Ilse", 20, "ada"),
    OGRE: actor("Ogre", 30),
    "Actor.goblin": actor("Goblin", 7, is_linked=False),
    GOBLIN: actor("Goblin", 7, token={"name": "Snag", "displayName": ALWAYS}),
}


class World:
    def __init__(self, page):
        self.page = page
        self.add(DOCUMENTS)

    def add(self, documents):
        """For clients that open later."""
        self.page.evaluate("(documents) => Object.assign(server.documents, documents)", documents)

    def open(self, user, browser=None):
        browser = browser or user
        self.page.evaluate("([user, browser]) => server.open(user, browser)", [user, browser])
        return Client(self, user, browser)

    def until(self, read, wanted):
        """Playwright's listeners run meanwhile, and a failure shows the difference."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (got := read()) != wanted and time.monotonic() < deadline:
            self.page.wait_for_timeout(25)
        assert got == wanted, got

    def settle(self, gm):
        """Waits until nothing is left to log, and the world has followed the log to its end."""
        waiting = """() => {
            const all = Object.entries(server.documents), own = ({ flags }) => flags?.rollbook ?? {};
            const deeds = all.flatMap(([, document]) => Object.values(own(document).journal ?? {}));
            const isSending = [...server.clients].some(({ unsent }) => unsent > 0);
            return [isSending, deeds, JSON.parse(server.documents["Setting.place"].value).head];
        }"""
        self.until(lambda: self.page.evaluate(waiting) == [False, [], gm.get()["head"]], True)


class Client:
    def __init__(self, world, user, browser):
        self.world, self.user, self.browser = world, user, browser
        self.frame = next(each for each in world.page.frames if each.name == browser and not each.is_detached())

    def run(self, script, **values):
        function = f"async ({{ {', '.join(values)} }}) => {{ const at = foundry.utils.fromUuidSync; {script} }}"
        return self.frame.evaluate(function, values)

    def close(self):
        self.world.page.evaluate("(browser) => server.close(browser)", self.browser)

    def reload(self):
        self.close()
        return self.world.open(self.user, self.browser)

    def pass_time(self, seconds):
        """Gives how many requests the module sent meanwhile."""
        return self.run("return passTime(1000 * seconds)", seconds=seconds)

    def set(self, **settings):
        for key, value in settings.items():
            key += "-barrow" * (key in ("server", "token"))
            self.run("await game.settings.set('rollbook', key, value)", key=key, value=value)

    def has_setting(self, scope, key, value):
        """Of a game system or another module."""
        self.run("game.settings.register(scope, key, { default: value })", scope=scope, key=key, value=value)

    def connect(self, seat):
        self.set(server=seat.server.url, token=seat.token)
        self.is_told("Rollbook is connected")
        return self

    def is_told(self, words):
        shown = "return ui.notifications.shown"
        self.world.until(lambda: any(words in each for each in self.run(shown)) or self.run(shown), True)

    def roll(self, *rolls, by=None, mode=None, **fields):
        data = {"rolls": rolls, "speaker": speaker(by) if by else {}} | fields
        script = "return (await ChatMessage.create(data, { [MODE]: mode && modeNamed(mode) })).uuid"
        return self.run(script, data=data, mode=mode)

    def update(self, uuid, changes):
        self.run("await at(uuid).update(changes)", uuid=uuid, changes=changes)

    def delete(self, uuid):
        self.run("await at(uuid).delete()", uuid=uuid)

    def apply_damage(self, uuid, amount, message, option="originatingMessage"):
        script = "await at(uuid).applyDamage(amount, { [option]: at(message) })"
        self.run(script, uuid=uuid, amount=amount, message=message, option=option)

    def has(self, uuid, hit_points, path=HP):
        script = "return foundry.utils.getProperty(at(uuid), path)"
        self.world.until(lambda: self.run(script, uuid=uuid, path=path), hit_points)

    def message(self, uuid):
        return self.frame.locator(f"[data-message-id='{uuid.removeprefix('ChatMessage.')}']")

    def action_of(self, uuid):
        """Waits for the message's link, and gives its action as a seat's methods take one."""
        link = self.message(uuid).locator("footer a").first
        return {"action": int(link.inner_text(timeout=1000 * PATIENCE_SECONDS).split("#")[1].split(",")[0])}

    def menu(self, uuid):
        self.message(uuid).click(button="right")
        return self.frame.locator("menu button")

    def dispute(self, uuid, reason, roll=0):
        self.menu(uuid).click()
        self.frame.get_by_label("Roll").select_option(index=roll)
        self.frame.get_by_label("What is wrong?").fill(reason)
        self.frame.get_by_role("dialog").get_by_role("button", name="Dispute").click()

    @property
    def chat(self):
        return self.frame.locator(".message-content")


def totals(seat):
    return [event["data"]["total"] for event in seat.events(type="dice.reported")]


def moves(seat):
    """The wounds, as negative numbers, and the heals."""
    found = (event["data"] for event in seat.events(type="generic.wounded,generic.healed"))
    return [data["amount"] * (-1 if data["type"] == "generic.wounded" else 1) for data in found]


def member(gm, name):
    """The view of the member who was made for a user."""
    [found] = (each for each in gm.get()["members"] if each["name"] == name and "external_id" in each)
    return gm.on_behalf_of(SimpleNamespace(**found))
