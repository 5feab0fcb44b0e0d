// A link for the user to pass on.

import { html } from "./dom.js";

/** Copies the link if it can, and gives a sentence and a field that holds it. `what` is its subject. */
export async function linkToShare(hash, what) {
  const { href } = new URL(hash, location.href);
  const field = html("input", { readonly: true, value: href, "aria-label": `Link to this ${what}`, onfocus: () => field.select() });
  // A page that is not served over HTTPS or loopback has no clipboard.
  const isCopied = await navigator.clipboard?.writeText(href).then(() => true, () => false);
  return [html("p", {}, isCopied ? `This link to the ${what} is on your clipboard.` : `Copy this link to the ${what}.`), field];
}
