// The list of moves, which can be walked, and what a loaded file says about the game.

import { fill, html } from "../dom.js";
import { iconButton } from "./controls.js";
import { SIGNS } from "./words.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1 };

export function movesPanel(session, signal) {
  const list = html("ol", { "aria-label": "Moves" });
  const comment = html("p", { class: "comment" });
  const step = (plies) => {
    const ply = Math.max(0, Math.min(session.wanted + plies, session.record.moves.length));
    if (ply !== session.wanted) session.goTo(ply);
  };
  const buttons = [
    iconButton("first", "Go to the start", () => step(-Infinity)),
    iconButton("left", "Back one move", () => step(-1)),
    iconButton("right", "Forward one move", () => step(1)),
    iconButton("last", "Go to the end", () => step(Infinity)),
  ];
  let listed = [];

  function item(move, index) {
    const button = html("button", { tabindex: -1, onclick: () => session.goTo(index + 1) }, move);
    return html("li", {}, html("span", { class: "muted" }, index + 1), button, html("span", { class: "sign" }));
  }

  function mark() {
    [...list.children].forEach(({ lastChild: sign }, index) => {
      const kind = session.record.verdicts[index + 1]?.mark ?? "";
      if (sign.title !== kind) Object.assign(sign, { title: kind, className: `sign ${kind}`, textContent: SIGNS[kind] ?? "" });
    });
  }

  function update() {
    const [moves, { comments }] = [session.shown, session.record];
    const kept = listed.every((move, index) => move === moves[index]) ? listed.length : 0;
    if (!kept) fill(list);
    list.append(...moves.slice(kept).map((move, index) => item(move, kept + index)));
    listed = [...moves];
    list.style.setProperty("--longest", moves.reduce((most, move) => Math.max(most, move.length), 0));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.children[session.ply - 1];
    current?.querySelector("button").setAttribute("aria-current", "step");
    // Not scrollIntoView, which would scroll the board off a phone's screen.
    requestAnimationFrame(() => (list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0));
    buttons.forEach((button, at) => button.setAttribute("aria-disabled", at < 2 ? !session.ply : session.isAtEnd));
    comment.textContent = comments.join("\n");
    mark();
  }

  function onKey(event) {
    const isTyping = event.target.closest("input, select, textarea, dialog, pre");
    if (event.key in KEYS && !isTyping && !event.altKey && !event.metaKey) step(KEYS[event.key]);
  }

  addEventListener("keydown", onKey, { signal });
  session.addEventListener("position", update);
  session.addEventListener("review", mark);
  const heading = html("div", { class: "heading" }, html("h2", {}, "Moves"), buttons);
  return html("section", { class: "card moves" }, heading, list, comment);
}
