"""Runs the manual's recipe for a tabletop, as it is written."""

import json
import re

from tests.support.servers import ROOT

EXAMPLE = re.compile(r"^```js\n(.*?)^```\n\n```text\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def test_the_recipe_starts_while_the_server_is_away_and_hears_of_an_old_rolls_rewind(table, tab):
    section = (ROOT / "docs/integrate.md").read_text().partition("\n## The JavaScript client\n")[2]
    [(script, expected)] = EXAMPLE.findall(section)
    gm, own, printed = table(), tab(), []
    script = script.replace("http://127.0.0.1:8000", gm.server.url).replace('"rb_…"', json.dumps(gm.token))
    own.page.on("console", lambda message: message.type == "log" and printed.append(message.text))
    gm.create("ken")

    own.page.route("**/v1/**", lambda route: route.abort())
    with own.page.expect_request("**/v1/**"):
        own.page.add_script_tag(type="module", content=script)
    own.page.reload()
    own.page.unroute("**/v1/**")
    own.page.add_script_tag(type="module", content=script.partition("\nreport(")[0])  # the roll is not made again
    own.until(lambda: len(gm.events(external_id="message:91")), 1)
    own.until(lambda: printed, expected.splitlines()[:1])

    for _ in range(101):
        gm.post("/notes", text="Time passes.")
    gm.rewind("void", gm.events(external_id="message:91")[0])
    own.until(lambda: printed, expected.splitlines())
    assert [member["name"] for member in gm.get()["members"]] == ["Mira", "Cy"]
