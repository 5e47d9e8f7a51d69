// Which character a token on the map stands for. The link is in the token's metadata, so it is the same for everybody.

import { isRecord } from "../../web/ui/values.js";
import { addressOf, insist, NAMESPACE } from "./host.js";
import OBR, { isImage } from "./sdk.js";

/** @import { ContextMenuIconFilter, Item, KeyFilter, Metadata } from "./sdk.js" */
/** @import { Table } from "#page" */

const KEY = `${NAMESPACE}/link`;
export const PICKER = `${NAMESPACE}/picker`;

/**
 * Nothing, if the viewer may not know of them. A scene can be opened in any room, so a link names its session.
 * @param {Item} item @param {Api.SessionView} session
 */
export function characterOf({ metadata: { [KEY]: link } }, { id, characters }) {
  return isRecord(link) && link.session === id ? characters.find((each) => each.id === link.character) : undefined;
}

/** Those whom a member may link to a token, and play. @param {Table} table */
export const playable = (table) => table.session.characters.filter((each) => table.controls(each) && !each.retired);

/**
 * Given an id, the SDK reads the item afresh, and so keeps what other extensions have written since.
 * @param {Item} token @param {(metadata: Metadata) => unknown} change
 */
const edit = ({ id }, change) =>
  OBR.scene.items.updateItems([id], (drafts) => {
    for (const { metadata } of drafts) change(metadata);
  });

/** @param {Item} token @param {string} session @param {string} character */
export const link = (token, session, character) =>
  edit(token, (metadata) => Object.assign(metadata, { [KEY]: { session, character } }));

/** @param {Item} token */
const unlink = (token) => edit(token, (metadata) => delete metadata[KEY]);

export const selectedTokens = () =>
  insist(async () => {
    const selection = (await OBR.scene.isReady()) && (await OBR.player.getSelection());
    return selection ? (await OBR.scene.items.getItems(selection)).filter(isImage) : [];
  });

/** @type {EventTarget | undefined} */
let selection;

/**
 * When other tokens are selected, or those that are may have other links.
 * @param {() => void} listener @param {AbortSignal} signal
 */
export function onSelectionChange(listener, signal) {
  // Subscribed once and for good: the SDK's way to end one subscription doesn't tell Owlbear which of a frame's it is.
  if (!selection) {
    selection = new EventTarget();
    const announce = () => selection?.dispatchEvent(new Event("change"));
    OBR.player.onChange(announce);
    OBR.scene.items.onChange(announce);
  }
  selection.addEventListener("change", listener, { signal });
}

export function addMenus() {
  /** @type {(label: string, ...every: KeyFilter[]) => { icon: string, label: string, filter: ContextMenuIconFilter }} */
  const entry = (label, ...every) => ({
    icon: addressOf("glyph.svg"),
    label,
    filter: { max: 1, permissions: ["UPDATE"], every },
  });
  OBR.contextMenu.create({
    id: `${NAMESPACE}/link`,
    icons: [
      entry("Link to a character", { key: "type", value: "IMAGE" }, { key: "layer", operator: "!=", value: "MAP" }),
    ],
    onClick: (_, anchorElementId) =>
      OBR.popover.open({ id: PICKER, url: addressOf("picker.html"), width: 300, height: 160, anchorElementId }),
  });
  OBR.contextMenu.create({
    id: `${NAMESPACE}/unlink`,
    icons: [entry("Unlink its character", { key: ["metadata", KEY], operator: "!=", value: undefined })],
    onClick: ({ items: [token] }) => unlink(token),
  });
}
