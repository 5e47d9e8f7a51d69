// A link or a secret to hand over.

import { field, form } from "../forms/form.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/**
 * @param {string} title
 * @param {{ name?: string, value: string, hint: string, warning?: string | false, more?: Node }} what
 */
export function offerToCopy(title, { name = "Link", value, hint, warning, more }) {
  /** @type {HTMLInputElement} */
  const input = h("input", { readonly: true, value, onfocus: () => input.select() });

  async function copy() {
    input.select();
    // Plain http has no clipboard API.
    const isCopied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    return h("p.hint", isCopied || document.execCommand("copy") ? "Copied." : "It is selected: copy it from there.");
  }
  return openDialog(title, form("Copy", [warning && h("p", warning), field(name, input, hint)], copy), more);
}
