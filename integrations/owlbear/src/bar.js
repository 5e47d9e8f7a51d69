// One health bar: what it says, where it lies, and the items that draw it.

import { label, number } from "../../web/ui/words.js";
import { buildShape, buildText, Math2 } from "./sdk.js";

/** @import { Image, Metadata, Vector2 } from "./sdk.js" */

/** @typedef {{ words: string, share: number, colour: string }} Reading */
/** @typedef {Reading & { token: string, corner: Vector2, width: number, height: number }} Bar */

// White words must be legible on each, over any map and in either theme.
/** @type {Record<string, string>} */
const COLOURS = { ok: "#2b7a38", hurt: "#9a6400" };
const DOWN = "#b3342a";
const TRACK = "#1e2226";
const HEIGHT_IN_CELLS = 0.17;
const SHARE_OF_WIDTH = 0.9; // of the token, or of one cell if that is more

/**
 * Nothing, if the viewer is told nothing of the character's health.
 * @param {Image} token @param {Api.CharacterView} character @param {number} cell The size of the scene's grid.
 * @returns {Bar | undefined}
 */
export function barFor(token, character, cell) {
  const reading = readingOf(character);
  if (!reading) return undefined;
  const { image, grid, scale, position, rotation } = token;
  const toScene = Math2.multiply(scale, cell / grid.dpi); // negative where the token is flipped
  const size = Math2.multiply({ x: image.width, y: image.height }, toScene);
  const unturned = Math2.add(position, Math2.subtract(Math2.divide(size, 2), Math2.multiply(grid.offset, toScene)));
  const centre = Math2.rotate(unturned, position, rotation);
  const width = Math.max(Math.abs(size.x), cell) * SHARE_OF_WIDTH;
  // At the top, since Owlbear writes a token's name below it.
  const corner = { x: centre.x - width / 2, y: centre.y - Math.abs(size.y) / 2 };
  return { ...reading, token: token.id, corner, width, height: cell * HEIGHT_IN_CELLS };
}

/** @param {Api.CharacterView} character @returns {Reading | undefined} */
function readingOf({ health, health_status }) {
  const status = health?.status ?? health_status;
  if (!status || health?.max === 0) return undefined;
  const colour = COLOURS[status] ?? DOWN;
  // A word is on a solid band: on an empty one, a monster that is unharmed would look spent.
  if (!health || colour === DOWN) return { words: status === "ok" ? "OK" : label(status), share: 1, colour };
  const share = Math.min(Math.max(health.current / health.max, 0), 1);
  return { words: `${number(health.current)} / ${number(health.max)}`, share, colour };
}

/** @param {Bar} bar @param {Metadata} metadata */
export function itemsOf({ token, corner, width, height, words, share, colour }, metadata) {
  const track = buildShape()
    .width(width)
    .fillColor(TRACK)
    .strokeColor(colour)
    .strokeWidth(height / 8);
  const filling = buildShape()
    .width(width * share)
    .fillColor(colour)
    .strokeWidth(0);
  const text = buildText().textType("PLAIN").plainText(words).width(width);
  text
    .fontSize(height * 0.8)
    .fontWeight(700)
    .lineHeight(1)
    .textAlign("CENTER")
    .textAlignVertical("MIDDLE");
  return [track, filling, text].map((part, place) =>
    part
      .height(height)
      .position(corner)
      .attachedTo(token)
      .disableAttachmentBehavior(["ROTATION", "SCALE", "COPY", "LOCKED"])
      .layer("ATTACHMENT") // under the fog
      .zIndex(Date.now() + place)
      .disableAutoZIndex(true)
      .disableHit(true)
      .locked(true)
      .name("Health bar")
      .metadata(metadata)
      .build(),
  );
}
