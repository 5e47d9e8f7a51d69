// Leads the GM of a new session to save their link. Nobody at the table could give them another.

import { saveAs } from "../proof/downloads.js";
import { findSeat, invitation, keepSeat } from "../seats.js";
import { button, h } from "../ui/dom.js";
import { offerToCopy } from "./copying.js";

/** @import { Table } from "#page" */

/**
 * It stays, over reloads too, until they say that the link is saved.
 * @param {Table} table @param {boolean} isJustOpened
 */
export function unsavedLinkBanner(table, isJustOpened) {
  if (!isJustOpened && !findSeat(table.session.id, table.me.id)?.isLinkUnsaved) return null;
  const link = invitation(table.session.id, table.api.token);

  function saveFile() {
    const text = `Your seat as the GM of ${table.session.name}. Keep it private.\n${link}\n`;
    saveAs(new Blob([text], { type: "text/plain" }), `${table.session.name}, GM's link.txt`);
  }

  function offer() {
    opener.focus(); // or the dialog that opens by itself would have nowhere to give the focus back to
    const dialog = offerToCopy("Save your link", {
      value: link,
      warning:
        "This link is your seat as the GM. If this browser forgets it, only the server's operator can let you back in.",
      hint: "Keep it in a password manager or a private note. Players get an invitation, never this.",
      more: h(
        "div.buttons.after-form",
        button("Save as a file", saveFile),
        button("I have saved it", () => {
          keepSeat(table, { isLinkUnsaved: false });
          banner.remove();
          dialog.close();
        }),
      ),
    });
  }

  const opener = button("Save your link", offer);
  const banner = h("div.notice.banner", { "data-tone": "mixed" }, h("p", "Only this browser knows your seat."), opener);
  if (isJustOpened) setTimeout(offer); // once the screen is shown
  return banner;
}
