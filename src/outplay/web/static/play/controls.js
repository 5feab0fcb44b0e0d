// Small parts that the panels share.

import { fill, html, svg } from "../dom.js";

const ICONS = {
  undo: "M9 5l-5 5l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5l-5 5M20 10h-10a5 5 0 0 0 0 10h3",
  resign: "M6 21v-17h12l-3 4.5l3 4.5h-12",
  hint: "M9 18h6M10 21h4M9 15q-3-2-3-6a6 6 0 0 1 12 0q0 4-3 6z",
  flip: "M8 20v-16l-4 4M16 4v16l4-4",
  share: "M10 14l4-4M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  pause: "M9 5v14M15 5v14",
  play: "M8 5v14l11-7z",
  stop: "M7 7h10v10h-10z",
  cancel: "M6 6l12 12M18 6l-12 12",
  first: "M7 6v12M17 6l-6 6l6 6",
  last: "M17 6v12M7 6l6 6l-6 6",
  left: "M15 6l-6 6l6 6",
  right: "M9 6l6 6l-6 6",
  up: "M6 15l6-6l6 6",
  down: "M6 9l6 6l6-6",
};

export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
}

export function iconButton(name, label, onclick) {
  return html("button", { class: "square", "aria-label": label, title: label, onclick }, icon(name));
}

/** As `fill`, but the keyboard's focus stays inside, on the same button if that is still there. */
export function refill(element, ...children) {
  const key = (button) => button.getAttribute("aria-label") ?? button.textContent;
  const focused = element.contains(document.activeElement) && key(document.activeElement);
  fill(element, children);
  if (focused === false) return;
  const buttons = [...element.querySelectorAll("button:enabled")];
  (buttons.find((button) => key(button) === focused) ?? buttons[0] ?? element).focus({ preventScroll: true });
}

/** A live region speaks again whenever it is written to, even with the same words. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
