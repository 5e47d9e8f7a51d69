// A form that opens a session, with the browser's host key or else the operator's key.

import { Problem } from "../../client/index.js";
import { serverFor } from "../api/server.js";
import { forgetHostKey, hostKey } from "../hosting/host-key.js";
import { h } from "../ui/dom.js";
import { field, form } from "./form.js";

/** @import { Child } from "#page" */

/**
 * Asks for the operator's key only once the server has shown that it wants one. Shows what `open` gives.
 * @param {string} submit @param {Child} content @param {(server: ReturnType<typeof serverFor>) => Promise<Child>} open
 */
export function openingForm(submit, content, open) {
  const key = h("input", { type: "password", autocomplete: "off" });
  const keyField = field("Operator key", key);
  keyField.hidden = true;
  let server = serverFor();

  return form(submit, [content, keyField], async () => {
    const sent = key.value || hostKey();
    if (sent !== server.token) server = serverFor(sent);
    try {
      return await open(server);
    } catch (problem) {
      if (!(problem instanceof Problem) || problem.status !== 401) throw problem;
      if (sent && !key.value) {
        forgetHostKey();
        throw new Error("The operator's link no longer works, or was not copied whole. Ask them for a new one.");
      }
      keyField.hidden = false;
      key.focus();
      throw new Error(
        key.value
          ? "That is not this server's key."
          : "This server needs its operator's key for that, or a link from them.",
      );
    }
  });
}
