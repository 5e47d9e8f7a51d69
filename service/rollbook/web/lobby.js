// The first screen: go back to a session, start one, or import one.

import { chatImportForm } from "./chats/importing.js";
import { fieldSet } from "./forms/fields.js";
import { field } from "./forms/form.js";
import { openingForm } from "./forms/opening.js";
import { shippedGames } from "./games/definition.js";
import { hostKeyNotice } from "./hosting/host-key.js";
import { addressOf, forgetSeat, seats } from "./seats.js";
import { confirmDialog } from "./ui/dialog.js";
import { button, h, logo } from "./ui/dom.js";
import { label } from "./ui/words.js";

/** @import { Catalogue, Child, FieldSet, Seat } from "#page" */

/** @param {Catalogue} catalogue */
export function lobby(catalogue) {
  return h(
    "main.lobby",
    h("header", logo(), h("h1", "Rollbook"), h("p", "The roll log that a table can trust.")),
    seatList(),
    hostKeyNotice(),
    h("section.card", h("h2", "Start a session"), startForm(catalogue)),
    h("details.card", h("summary", "Import a campaign's past rolls"), chatImportForm()),
    h("details.card", h("summary", "Import a session from its archive"), importForm()),
    h(
      "footer",
      "Invited to a game? Open the link that your GM sent. ",
      h("a", { href: "docs" }, "API reference"),
      " · ",
      h("a", { href: "#operator" }, "For the operator"),
    ),
  );
}

function seatList() {
  const held = seats();
  return held.length > 0 && h("section.card", h("h2", "Your sessions"), h("ul.rows", held.map(seatRow)));
}

/** @param {Seat} seat */
function seatRow(seat) {
  const forget = () =>
    confirmDialog(
      `Forget ${seat.title}?`,
      "The session stays, but you will need a link to get back in.",
      "Forget",
      () => {
        forgetSeat(seat);
        row.remove();
      },
    );
  const link = h("a", { href: addressOf({ session: seat.session, member: seat.member }) }, seat.title);
  const row = h(
    "li",
    h("div", h("strong", link), h("p.hint", `${seat.system} · ${seat.name}, ${label(seat.role)}`)),
    button("Forget", forget, "quiet"),
  );
  return row;
}

/** @param {Catalogue} catalogue */
function startForm(catalogue) {
  const games = catalogue.systems.flatMap((system) =>
    (shippedGames(system) ?? []).map(({ id, name, credit }) => ({ system, game: id, name, credit })),
  );
  const rulebooks = catalogue.systems.map((system) => ({ ...system, system, game: undefined }));
  const schema = catalogue.bodyOf("/v1/sessions");
  const names = fieldSet(schema, { only: ["name", "gm_name"] });
  const settings = fieldSet(schema, { only: ["table_dice", "dialect"] });
  const optionsBox = h("div");
  /** @type {(typeof games | typeof rulebooks)[number] | undefined} */
  let chosen;
  /** @type {FieldSet} */
  let options;

  /** @param {NonNullable<typeof chosen>} rules */
  function choice(rules) {
    function onchange() {
      chosen = rules;
      options = fieldSet(rules.system.options_schema, rules.game ? { only: [] } : {}); // a game has its own
      optionsBox.replaceChildren(options.element);
    }
    return h(
      "label.option",
      h("input", { type: "radio", name: "system", required: true, onchange }),
      h("span", h("strong", rules.name), h("small.abridged", { title: rules.credit }, rules.credit)),
    );
  }
  return enteringForm(
    "Start the session",
    [
      names.element,
      games.length > 0 &&
        h("fieldset", h("legend", "A game, whose rules you can edit"), h("div.options", games.map(choice))),
      h(
        "fieldset",
        h("legend", games.length > 0 ? "Or a rulebook" : "Rulebook"),
        h("div.options", rulebooks.map(choice)),
      ),
      h("details.more", h("summary", "House rules"), optionsBox, settings.element),
    ],
    () => [
      "/v1/sessions",
      {
        ...names.read(),
        ...settings.read(),
        system: chosen?.system.id,
        options: { ...options.read(), game: chosen?.game },
      },
    ],
  );
}

function importForm() {
  const file = h("input", { type: "file", accept: ".jsonl", required: true });
  return enteringForm("Import", field("Archive", file, "A GM's archive, with nothing hidden."), () => [
    "/v1/archives",
    file.files?.[0],
  ]);
}

/**
 * A form that takes its GM to the session that it opens.
 * @param {string} submit @param {Child} content @param {() => [path: "/v1/sessions" | "/v1/archives", body: object | undefined]} request
 */
function enteringForm(submit, content, request) {
  return openingForm(submit, content, async (server) => {
    const [path, body] = request();
    const opened = await server.send("post", path, body);
    location.assign(addressOf({ session: opened.session.id, token: opened.token, new: "session" }));
    return null;
  });
}
