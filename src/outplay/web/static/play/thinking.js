// Watch it think: the candidates, the expected line, the reasons and the graph.

import { fill, html } from "../dom.js";
import { graphPanel } from "./graph.js";
import { CANDIDATES, analyse, isShown, isWatching } from "./searches.js";
import { isGuarded } from "./secrecy.js";
import { CHANCE } from "./session.js";
import { keepSetting } from "./store.js";
import { counted, figure, playerName, ranked, work } from "./words.js";

const LINE_SHOWN = 10;
/** A bot's thought stays on show through a deal or a roll that follows its move. */
const PLIES_BACK = 2;

export function thinkingPanel(session) {
  const watch = (isOn) => {
    keepSetting("watching", isOn);
    session.tell("activity");
  };
  const toggle = html("input", { type: "checkbox", role: "switch", onchange: () => watch(toggle.checked) });
  const analyseButton = html("button", { onclick: () => analyse(session) }, "Analyse");
  const graphButton = html("button", { onclick: () => session.review.start() }, "Graph every move");
  const thoughtBox = html("div", { class: "thought" });
  const graph = graphPanel(session);
  // What changes height comes last, so that no button moves from under a finger.
  const body = html("div", {}, html("div", { class: "row" }, analyseButton, graphButton), graph.element, thoughtBox);

  function update() {
    if (!session.position) return;
    toggle.checked = isWatching();
    const isBarred = session.position.turn === CHANCE || (isGuarded(session) && !session.isOpenToMove);
    analyseButton.disabled = session.position.is_over || isBarred;
    graphButton.disabled = isGuarded(session) || session.review.isRunning || session.review.verdicts.length === session.record.moves.length;
    const thought = session.thoughts.slice(Math.max(session.ply - PLIES_BACK, 0), session.ply + 1).findLast(isShown);
    const empty = html("p", { class: "muted" }, "The moves that a search weighs will show here, and on the board.");
    fill(thoughtBox, thought ? drawThought(session, thought) : isWatching() && empty);
    graph.update();
  }

  session.addEventListener("position", update);
  session.addEventListener("activity", update);
  session.addEventListener("review", update);
  const heading = html("h2", {}, html("label", {}, "Watch it think", toggle));
  return html("section", { class: "card thinking" }, heading, body);
}

function drawThought(session, { result, turn, bot }) {
  const name = playerName(session.position, turn);
  const ending = result.plies_to_end ? `, over in ${counted(result.plies_to_end, "move")}` : "";
  const heads = ["move", "value", result.simulations ? "visits" : "positions"];
  const rows = ranked(result).slice(0, CANDIDATES).map(drawCandidate);
  return [
    html("p", {}, bot ? `${name} chooses ` : `Best for ${name}: `, html("strong", {}, result.move), " ",
      html("span", { class: "muted work" }, work(result))),
    result.proven && html("p", { class: "proven" }, `Proven: worth ${figure(result.value)} to ${name}${ending}.`),
    rows.length > 0 &&
      html("table", { "aria-label": "Candidates" },
        html("thead", {}, html("tr", {}, heads.map((head) => html("th", { scope: "col" }, head)))),
        html("tbody", {}, rows)),
    result.line.length > 1 &&
      html("p", { class: "expected" }, html("span", { class: "muted" }, "Expects "), result.line.slice(0, LINE_SHOWN).join(" ")),
    result.reasons?.length > 0 && html("ul", { class: "reasons" }, result.reasons.map((why) => html("li", {}, why))),
  ];
}

function drawCandidate({ move, worth, visits, share }) {
  const effort = html("td", { class: "effort" }, visits.toLocaleString("en"));
  effort.style.setProperty("--share", `${100 * share}%`);
  return html("tr", {}, html("th", { scope: "row" }, move), html("td", {}, worth), effort);
}
