// The small frame that a token's menu opens, to choose its character.

import { loadCatalogue } from "../../web/api/catalogue.js";
import { folded, nameOf } from "../../web/characters/roster.js";
import { field, form } from "../../web/forms/form.js";
import { Table } from "../../web/table/table.js";
import { fill, h, option, problemNote } from "../../web/ui/dom.js";
import { followTheme, submitByScript } from "./host.js";
import { characterOf, link, PICKER, playable, selectedTokens } from "./links.js";
import { currentConnection } from "./room.js";
import OBR from "./sdk.js";
import { findSeat } from "./seats.js";

OBR.onReady(async () => {
  followTheme();
  submitByScript();
  fill(document.body, h("main.doorway", await picker().catch(problemNote)));
  document.querySelector("select")?.focus();
});

async function picker() {
  const connection = await currentConnection();
  const seat = connection && findSeat(connection.session);
  if (!seat) throw new Error("You have no seat at a session here yet. Open Rollbook from the room's toolbar.");
  const [[token], table] = await Promise.all([selectedTokens(), loadCatalogue().then((it) => Table.join(seat, it))]);
  if (!token) throw new Error("Select a token first.");
  const characters = playable(table);
  if (characters.length === 0) throw new Error("You have no character yet. Make one in Rollbook, under Character.");

  const linked = characters.find((each) => each === characterOf(token, table.session));
  const namesake = characters.find(({ name }) => folded(name) === folded(token.text.plainText || token.name));
  const choice = h("select", ...characters.map((each) => option(each.id, nameOf(table, each))));
  choice.value = (linked ?? namesake ?? characters[0]).id;
  return form("Link", field("This token stands for", choice), async () => {
    await link(token, seat.session, choice.value).catch((cause) => {
      throw new Error("Owlbear did not change the token. Its scene may have closed.", { cause });
    });
    await OBR.popover.close(PICKER);
  });
}
