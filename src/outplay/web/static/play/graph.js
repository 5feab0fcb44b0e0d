// The value over the game, for the first player, with its blunders. A click goes to that move.

import { fill, html, svg } from "../dom.js";
import { say } from "./controls.js";
import { isWatching } from "./searches.js";
import { SIGNS, playerName, tally, verdictInWords, winners } from "./words.js";

const [WIDTH, HEIGHT, FEWEST_PLIES] = [320, 130, 10];
const [SIDE, ABOVE, BELOW] = [9, 8, 22];
/** A close game is magnified, up to where this value fills the graph. */
const LEAST_REACH = 0.5;
/** How near a click must come to a marked move to mean that one. */
const SNAP = 8;

export function graphPanel(session) {
  const { review } = session;
  const span = () => Math.max(session.record.moves.length, FEWEST_PLIES);
  const x = (ply) => (WIDTH * ply) / span();
  const onclick = (event) => {
    const at = new DOMPoint(event.clientX, 0).matrixTransform(plot.getScreenCTM().inverse()).x;
    const [marked] = review.worst.filter((ply) => Math.abs(x(ply) - at) < SNAP).sort((a, b) => Math.abs(x(a) - at) - Math.abs(x(b) - at));
    session.goTo(marked ?? Math.round((at / WIDTH) * span()));
  };
  const plot = svg("svg", { viewBox: `${-SIDE} ${-ABOVE} ${WIDTH + 2 * SIDE} ${HEIGHT + ABOVE + BELOW}`, role: "img", onclick });
  const [progress, verdict] = [html("p", { class: "muted tally" }), html("p", { class: "verdict", role: "status" })];
  const nextWorst = () => review.worst[(review.worst.indexOf(session.wanted) + 1) % review.worst.length];
  const worstButton = html("button", { onclick: () => session.goTo(nextWorst()) });
  const findings = html("div", { class: "heading" }, progress, worstButton);
  const element = html("div", { class: "graph" }, plot, findings, verdict);

  function draw() {
    const { position, record } = session;
    const known = values(session);
    const reach = Math.max(LEAST_REACH, ...[...known.values()].map(Math.abs));
    const y = (value) => (HEIGHT / 2) * (1 - value / reach);
    const points = [...known];
    const line = points.map(([ply, value]) => `${x(ply)},${y(value)}`).join(" ");
    const [first, last] = [points[0], points.at(-1)];
    const dot = (ply) => {
      const { mark } = record.verdicts[ply];
      const title = svg("title", {}, `${ply} ${record.moves[ply - 1]}${SIGNS[mark]}`);
      return svg("circle", { class: mark, cx: x(ply), cy: y(known.get(ply) ?? 0), r: mark === "blunder" ? 4.5 : 3 }, title);
    };
    const rival = position.num_players === 2 ? `${playerName(position, 1)} ahead` : `${playerName(position, 0)} behind`;
    fill(
      plot,
      ticks(span()).map((ply) => [
        svg("path", { class: "axis", d: `M${x(ply)} 0V${HEIGHT}` }),
        svg("text", { class: "tick", x: x(ply), y: HEIGHT + 16 }, ply),
      ]),
      svg("path", { class: "axis level", d: `M0 ${y(0)}H${WIDTH}` }),
      first && svg("polygon", { points: `${x(first[0])},${y(0)} ${line} ${x(last[0])},${y(0)}` }),
      first && svg("polyline", { points: line }),
      first && svg("path", { class: "latest", d: `M${x(last[0])} ${y(last[1])}h0` }),
      svg("text", { x: 4, y: 10 }, `${playerName(position, 0)} ahead`),
      svg("text", { x: 4, y: HEIGHT - 3 }, rival),
      svg("path", { class: "now", d: `M${x(session.ply)} 0V${HEIGHT}` }),
      review.worst.reverse().map(dot),
    );
    const latest = last ? `${last[1].toFixed(2)} after move ${last[0]}` : "nothing yet";
    plot.setAttribute("aria-label", `Value for ${playerName(position, 0)}, from -1 to 1: ${latest}`);
  }

  function update() {
    const { verdicts, worst, isRunning, problem } = review;
    const isAsked = isRunning || verdicts.length > 0 || Boolean(problem);
    element.hidden = !isAsked && !isWatching();
    findings.hidden = verdict.hidden = !isAsked;
    const total = session.record.moves.length;
    const share = verdicts.length < total ? `${isRunning ? "Judging: " : "Judged "}${verdicts.length} of ${total} moves. ` : "";
    progress.textContent = problem || share + tally(verdicts.map(([, { mark }]) => mark));
    progress.classList.toggle("error", Boolean(problem));
    worstButton.disabled = !worst.length;
    say(worstButton, worst.slice(0, -1).includes(session.ply) ? "Next worst" : "Worst move");
    say(verdict, verdictInWords(session));
    draw();
  }

  return { element, update };
}

/** Round numbers of moves, at most seven. */
function ticks(span) {
  const step = [2, 5, 10, 20, 50, 100, 200, 500].find((each) => span / each <= 6);
  return Array.from({ length: Math.floor(span / step) + 1 }, (_, at) => at * step);
}

/**
 * By ply. Each side's search flatters that side, so a position that has been valued both by the move
 * that led to it and by the next gets their mean, and the line does not swing from move to move.
 */
function values(session) {
  const { moves, values: searched, verdicts } = session.record;
  // No search values a finished game, so its result is entered here.
  if (session.position.is_over && session.position.num_players > 1) {
    const best = winners(session);
    searched[session.ply] = best.includes(0) ? Number(best.length === 1) : -1;
  }
  const isKnown = (value) => typeof value === "number";
  const byPly = Array.from({ length: moves.length + 1 }, (_, ply) => {
    const judged = [verdicts[ply]?.after, verdicts[ply + 1]?.before].filter(isKnown);
    return [ply, judged.length ? (judged[0] + judged.at(-1)) / 2 : searched[ply]];
  });
  return new Map(byPly.filter(([, value]) => isKnown(value)));
}
