// Whose move it is, what went wrong, and the buttons that act on the game.

import { fill, html } from "../dom.js";
import { icon, say } from "./controls.js";
import { STOPPABLE, hint, stop } from "./searches.js";
import { isGuarded } from "./secrecy.js";
import { HUMAN } from "./store.js";
import { isFlipped } from "./table.js";
import { headline, lastMove, subline } from "./words.js";

export function statusPanel(session) {
  const [spoken, head, sub] = [html("span", { class: "unseen" }), html("strong"), html("span", { class: "muted" })];
  const problemBox = html("div", { class: "error", role: "alert" });
  const scored = html("div", { class: "scored" });
  let shown = null;

  function update() {
    if (!session.position) return;
    say(spoken, session.position.picture ? lastMove(session) : "");
    say(head, headline(session));
    say(sub, subline(session));
    say(scored, session.scored.filter((note) => note !== sub.textContent).join("\n"));
    element.classList.toggle("over", session.isOver);
    element.classList.toggle("working", Boolean(session.activity));
    const { problem } = session;
    if (problem?.message === shown?.message) return;
    shown = problem;
    const again = html("button", { onclick: () => session.run(session.problem.work) }, "Try again");
    const way = problem?.isRetried ? " Your game is safe, and will go on by itself." : [" ", again];
    fill(problemBox, problem && [problem.message, way]);
  }

  session.addEventListener("position", update);
  session.addEventListener("activity", update);
  const element = html("div", { class: "status" }, html("p", { role: "status" }, spoken, head, " ", sub), scored, problemBox);
  return element;
}

export function toolbar(session, share) {
  const button = (name, label, onclick) => html("button", { onclick }, icon(name), label);
  const flip = () => {
    session.record.isFlipped = !isFlipped(session);
    session.isAnimated = false;
    session.tell("position");
  };
  const buttons = {
    undo: button("undo", "Undo", () => session.undo()),
    redo: button("redo", "Redo", () => session.redo()),
    hint: button("hint", "Hint", () => hint(session)),
    pause: button("pause", "Pause", () => session.setPaused(true)),
    resume: button("play", "Go on", () => session.setPaused(false)),
    stop: button("stop", "Stop", () => stop(session)),
    resign: button("resign", "Resign", () => session.resign(session.resigner)),
    flip: button("flip", "Flip", flip),
    share: button("share", "Share", share),
  };

  function update() {
    if (!session.position) return;
    const isHeld = session.isPaused || (!session.isAtEnd && session.seat !== HUMAN);
    buttons.undo.disabled = isGuarded(session) || (!session.ply && session.record.resigned === null);
    buttons.redo.disabled = !session.record.undone.length;
    buttons.resign.disabled = session.resigner === undefined;
    buttons.hint.disabled = !session.isOpenToMove;
    buttons.hint.hidden = isHeld || !session.hasHuman;
    buttons.pause.hidden = isHeld || session.hasHuman;
    buttons.pause.disabled = session.isOver;
    buttons.resume.hidden = !isHeld;
    buttons.stop.disabled = !STOPPABLE.includes(session.activity?.kind) && !session.review.isRunning;
    buttons.flip.hidden = !session.position.picture;
  }

  session.addEventListener("position", update);
  session.addEventListener("activity", update);
  session.addEventListener("review", update);
  return html("div", { class: "toolbar" }, Object.values(buttons));
}
