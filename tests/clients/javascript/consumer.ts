// What somebody who installed the package would write.
import { Mirror, Outbox, Rollbook, takeOffer } from "rollbook-client";
import type * as Api from "rollbook-client/api";

declare const process: { argv: [node: string, script: string, server: string, operatorKey: string] };

const rollbook = new Rollbook(process.argv[2], { operatorKey: process.argv[3] });
const { session, token } = await rollbook.post("/v1/sessions", { name: "The Sunken Keep", system: "wtfm" });
const gm = rollbook.seat(session.id, token);
const { action } = await new Outbox(gm).post("/rolls", { notation: "2d6", faces: [3, 4] });
const { data }: Api.Event = await gm.get(`/events/${action}`);
if (data.type === "dice.rolled") console.log("total:", data.total);

const mirror = await Mirror.open(gm);
const stop = new AbortController();
mirror.on("change", () => stop.abort());
await gm.post("/wtfm/characters", { name: "Ken", will: 2, thaum: -1, force: 0, move: 1 });
await mirror.follow({ signal: stop.signal });
for (const { name, sheet } of mirror.session.characters) {
  if (sheet?.system === "wtfm") console.log(`${name}:`, sheet.will);
}

const game = await rollbook.post("/v1/sessions", { name: "Keep", system: "generic", options: { game: "5e" } });
const dm = rollbook.seatOf(game.token);
for (const name of ["Ilse", "Ogre"]) await dm.post("/generic/characters", { name });
await dm.post("/generic/moves", {
  character: "ogre",
  move: "attack",
  targets: ["ilse"],
  inputs: { damage: 3 },
  faces: [19],
});
const { items } = await dm.get("/characters/ilse/offers");
for (const offer of items.filter(({ label }) => label === "Area")) {
  await takeOffer(dm, offer).catch((error) => console.log(error.message));
  await takeOffer(new Outbox(dm), offer, { targets: ["ilse", "ogre"], inputs: { damage: 4 }, faces: [20, 1] });
}
for (const offer of items.filter(({ label }) => label === "Check: dex")) {
  console.log((await takeOffer(dm, offer, { inputs: { dc: 9 }, faces: [9] })).events[0].text);
}
console.log("hp:", ...(await dm.get("/characters")).items.map(({ health }) => health?.current));

await gm.post("/close");
const archive = await (await gm.open("/archive")).blob();
await rollbook.delete(`/v1/sessions/${session.id}`);
console.log("imported:", (await rollbook.post("/v1/archives", archive, { query: { gm_name: "Mira" } })).member.name);

export const mistakes = () => [
  // @ts-expect-error: there is no such route
  gm.get("/maps"),
  // @ts-expect-error: this route takes no POST
  gm.post("/me"),
  // @ts-expect-error: a roll needs its body
  gm.post("/rolls"),
  // @ts-expect-error: WTFM has no such skill
  gm.post("/wtfm/checks", { character: "ken", skill: "charm" }),
  // @ts-expect-error: there is no such filter
  gm.get("/events", { colour: "red" }),
  // @ts-expect-error: a member has no sheet
  gm.get("/me").then((me) => me.sheet),
];
