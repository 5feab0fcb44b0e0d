// What the page says about a game and about a search.

import { EVERYONE, chooser, needsHandOver } from "./secrecy.js";
import { CHANCE } from "./session.js";
import { HUMAN } from "./store.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const seatName = (seat) => (seat === HUMAN ? "Person" : seat === "uct" ? "UCT" : capital(seat));

export function playerName(position, player) {
  return position.picture?.players[player]?.name ?? `Player ${player + 1}`;
}

/** Short enough for a label on the board. */
export function figure(value) {
  if (typeof value === "string") return value === "inf" ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size >= 1e4) return new Intl.NumberFormat("en", { notation: "compact" }).format(value);
  return String(Number(value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : 2))).replace("-", "−");
}

/** The players who share the first place in a finished game. */
export function winners({ position, count, record }) {
  if (!position.is_over) return record.seats.map((_, player) => player).filter((each) => each !== record.resigned);
  const payoffs = count ? [count.score, -count.score] : (position.payoffs ?? record.seats.map(() => 0));
  return payoffs.flatMap((payoff, player) => (payoff === Math.max(...payoffs) ? [player] : []));
}

export function outcome(session) {
  const { position, count, record } = session;
  const names = winners(session).map((player) => playerName(position, player));
  if (!position.is_over) return `${playerName(position, record.resigned)} resigns. ${names.join(" and ")} ${names.length > 1 ? "win" : "wins"}.`;
  if (position.payoffs?.length === 1) return `Finished, with ${figure(position.payoffs[0])}.`;
  if (names.length === position.num_players) return "A draw.";
  if (names.length > 1) return `A draw between ${names.join(" and ")}.`;
  return count ? `${names[0]} wins by ${Math.abs(count.score)}${count.result && ` (${count.result})`}.` : `${names[0]} wins.`;
}

/** For the list of recent games, at the end of the game. It is empty for one that is unfinished. */
export function summary(session) {
  const { record } = session;
  if (record.ending && record.dead === null && record.resigned === null) return record.ending;
  if (session.isCounted && !session.count) return record.summary || "Finished";
  return session.isOver ? outcome(session).replace(/\.$/, "") : "";
}

export const SIGNS = { blunder: "??", mistake: "?", inaccuracy: "?!" };

export function tally(marks) {
  const counts = Object.keys(SIGNS).map((kind) => [marks.filter((mark) => mark === kind).length, kind]);
  const found = counts.filter(([count]) => count).map(([count, kind]) => counted(count, kind).replace(/ys$/, "ies"));
  return found.length ? `${found.join(", ")}.` : "No mistake found.";
}

export function verdictInWords({ record, ply, shown }) {
  const { mark, better } = record.verdicts[ply] ?? {};
  if (!mark) return "";
  return `Move ${ply}, ${shown[ply - 1]}, is ${mark === "inaccuracy" ? "an" : "a"} ${mark}. Better was ${better}.`;
}

export function headline(session) {
  const { position, record, activity } = session;
  if (activity?.kind === "count") return "Counting…";
  if (session.isOver) return outcome(session);
  const name = position.turn === CHANCE ? "Chance" : playerName(position, chooser(session));
  if (!session.isAtEnd) return `Move ${session.ply} of ${record.moves.length}. ${name} to move.`;
  if (session.isPaused) return `Paused. ${name} to move.`;
  if (needsHandOver(session)) return `Pass the device to ${name}.`;
  if (activity?.kind === "bot") return `${name} is thinking…`;
  const isAlone = record.seats.filter((seat) => seat === HUMAN).length === 1;
  return session.seat === HUMAN && isAlone ? `Your move, ${name}.` : `${name} to move.`;
}

export function subline(session) {
  const { activity, position, hint } = session;
  if (activity?.isBusy) return "The server is busy. Waiting for a turn…";
  if (activity?.isSilent) return "Compiling the search. The first time takes a few seconds.";
  if (activity?.kind === "hint") return "Looking for a hint…";
  if (activity?.kind === "analysis") return "Analysing…";
  if (hint) return `Hint: ${hint}`;
  if (session.count) return countInWords(session);
  if (position.is_over && !position.payoffs) return "The position has stood three times.";
  if (position.is_over && !position.picture) return `${lastMove(session)} Payoffs: ${position.payoffs.map(figure).join(", ")}.`;
  if (session.isAtEnd && session.record.ending) return `The record ends here: ${session.record.ending}.`;
  return position.picture && session.before?.turn !== EVERYONE ? position.picture.note : lastMove(session);
}

function countInWords({ count, position, canMark }) {
  const area = (player) => Object.values(count.owners).filter((owner) => owner === player).length;
  const areas = [0, 1].map((player) => `${playerName(position, player)} ${area(player)}`).join(", ");
  const dead = count.dead.length ? ` Taken off: ${counted(count.dead.length, "dead stone")}.` : "";
  return `Area: ${areas}. ${position.picture?.note ?? ""}${dead}${canMark ? " Click a stone to mark it dead or alive." : ""}`;
}

export function lastMove({ before, position }) {
  if (!before) return "";
  const move = position.shown.at(-1);
  if (before.turn === EVERYONE) return `Everyone played ${move}.`;
  return before.turn === CHANCE ? `Chance gave ${move}.` : `${playerName(before, before.turn)} played ${move}.`;
}

export function work({ depth, nodes, simulations, seconds }) {
  const amounts = simulations
    ? [counted(simulations, "simulation")]
    : [depth > 0 && `depth ${depth}`, nodes > 0 && counted(nodes, "position")];
  return [...amounts, `${seconds.toFixed(seconds < 1 ? 2 : 1)} s`].filter(Boolean).join(" · ");
}

const BOUNDS = { exact: "", at_least: "≥", at_most: "≤" };
const CONTENDERS_SHARE = 0.01;

/** The candidates that a search has reached, with its choice first. */
export function ranked(result) {
  const total = result.candidates.reduce((sum, { visits }) => sum + visits, 0);
  // A bound says little of a move's worth. The effort that it took to refute says more.
  const isValued = ({ bound }) => !result.simulations && bound !== "at_most";
  const amount = ({ value }) => ({ inf: Infinity, "-inf": -Infinity })[value] ?? value;
  const merit = (a, b) => isValued(b) - isValued(a) || (isValued(a) && amount(b) - amount(a)) || b.visits - a.visits;
  return result.candidates
    .filter(({ value, visits }) => value !== null && (visits > 0 || !result.simulations))
    .sort((a, b) => (b.move === result.move) - (a.move === result.move) || merit(a, b))
    .map(({ move, value, bound, visits }) => {
      const [share, worth] = [total && visits / total, BOUNDS[bound] + figure(value)];
      const label = result.simulations ? `${Math.round(100 * share)}%` : worth;
      const isContender = move === result.move || isValued({ bound }) || share >= CONTENDERS_SHARE;
      return { move, worth, visits, share, label, isContender };
    });
}
