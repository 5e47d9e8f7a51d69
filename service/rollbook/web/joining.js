// Where an invitation's link leads: a name, and then a seat at the table.

import { Problem } from "../client/index.js";
import { server } from "./api/server.js";
import { field, form } from "./forms/form.js";
import { addressOf, seats } from "./seats.js";
import { h, logo, problemNote } from "./ui/dom.js";
import { listed } from "./ui/words.js";

/** @param {string} code */
export async function joinScreen(code) {
  const preview = await server.post("/v1/joins/preview", { code }).catch((problem) => {
    if (problem instanceof Problem && !problem.isPassing) return problem;
    throw problem;
  });
  // The same link is often opened again on the next evening, and must not make a second member unasked.
  const held = seats().filter((seat) => code.includes(seat.session));
  const returns = held.map(({ session, member, name, title }) =>
    h("a.button", { href: addressOf({ session, member }) }, `Go back to ${title} as ${name}`),
  );
  const isOpen = !(preview instanceof Problem);
  return h(
    "main.lobby.joining",
    h(
      "header",
      logo(),
      h("h1", isOpen ? preview.session_name : "This invitation is closed"),
      isOpen && h("p", `Run by ${listed(preview.gms)}. You are invited as a ${preview.role}.`),
    ),
    held.length > 0 && h("section.card", h("h2", "You have a seat already"), returns),
    isOpen ? joinCard(code, held.length > 0) : problemNote(preview),
    held.length === 0 && otherDeviceCard(),
    h("footer", h("a", { href: "#" }, "Your sessions")),
  );
}

const otherDeviceCard = () =>
  h(
    "section.card",
    h("h2", "Joined on another device?"),
    h(
      "p",
      "Bring that seat, and your characters come with it. On the other device go to Table, press My link, and open that link here.",
    ),
    h("p.hint", "If you no longer have that device, ask the GM for a new link."),
  );

/** @param {string} code @param {boolean} hasSeat */
function joinCard(code, hasSeat) {
  const name = h("input", { required: true, maxlength: 200, autocomplete: "nickname" });
  const isNamesake = h("input", { type: "checkbox" });
  const namesake = h("label.check", { hidden: true }, isNamesake, "I am somebody else with the same name");

  async function join() {
    const asked = { code, name: name.value.trim() };
    if (!isNamesake.checked && (await server.post("/v1/joins/preview", asked)).name_is_taken) {
      namesake.hidden = false;
      throw new Error(
        `${asked.name} is at this table already. If that is you, use your seat: joining again would make a second ` +
          "member, without your characters.",
      );
    }
    const { session, token } = await server.post("/v1/joins", asked);
    location.replace(addressOf({ session: session.id, token, new: "member" }));
  }

  if (!hasSeat) requestAnimationFrame(() => name.focus());
  const hint = "Your own, as the table knows you. Your character comes next.";
  return h(
    "section.card",
    h("h2", hasSeat ? "Join as somebody else" : "New to this table?"),
    form("Join the game", [field("Your name", name, hint), namesake], join),
  );
}
