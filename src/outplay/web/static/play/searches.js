// The tasks of a session that set the server to work.

import { Unavailable, post, sleep, stream } from "../api.js";
import { EVERYONE, chooser, isGuarded } from "./secrecy.js";
import { setting } from "./store.js";

const HINT_SECONDS = 1;
const ANALYSIS_SECONDS = 20;
/** The moves that are shown. In a hint or an analysis, alpha-beta gives each its true value. */
export const CANDIDATES = 4;
const PACE_MS = 300;
/** How long a bot's candidates stay on the board before it moves. */
const WATCH_MS = 800;
/** A search that has said nothing for this long is still being compiled. */
const SILENCE_MS = 2500;
export const STOPPABLE = ["bot", "hint", "analysis"];

export const isWatching = () => setting("watching", true);
/** An analysis was asked for, so it shows even while the bots' thoughts do not. */
export const isShown = (thought) => Boolean(thought) && (isWatching() || thought.kind === "analysis");

/** A search's values and candidates would tell a person what its player holds, or will choose. */
const isPrivate = (session) => isGuarded(session) || (session.position.turn === EVERYONE && session.hasHuman);

function begin(session, kind, more) {
  const activity = (session.activity = { kind, ...more });
  session.tell("activity");
  return (facts) => {
    Object.assign(activity, facts);
    if (session.activity === activity) session.tell("activity");
  };
}

/** Streams a search of the position after `ply` moves, and returns its last result. */
async function search(session, ply, settings, signal, report) {
  const request = { ...session.request(session.record.moves.slice(0, ply)), ...settings };
  if (session.game.has_secrets || session.position.turn === EVERYONE) request.viewer = chooser(session);
  const silence = setTimeout(() => report({ isSilent: true }), SILENCE_MS);
  try {
    for await (const { result, done } of stream("/api/analyse", request, signal, () => report({ isBusy: true }))) {
      clearTimeout(silence);
      session.problem = null;
      if (result.advantage !== null && !isPrivate(session)) session.record.values[ply] = result.advantage;
      report({ result, isSilent: false, isBusy: false });
      if (done) return result;
    }
    throw new Unavailable("The server stopped in the middle of a search.");
  } finally {
    clearTimeout(silence);
  }
}

/** As `search`, of the position on show, and what it finds is kept for the panel. */
function think(session, kind, settings, signal) {
  const { ply } = session;
  const report = begin(session, kind);
  return search(session, ply, settings, signal, (facts) => {
    const isKept = facts.result && (kind !== "bot" || !isPrivate(session));
    if (isKept) session.thoughts[ply] = { result: facts.result, turn: chooser(session), bot: settings.bot, kind };
    report(facts);
  });
}

export async function playBot(session, signal) {
  const pace = sleep(PACE_MS, signal).catch(() => {});
  const result = await think(session, "bot", { bot: session.seat }, signal);
  const hasCandidates = session.position.picture && result.candidates.length > 1 && !isPrivate(session);
  await (isWatching() && hasCandidates ? sleep(WATCH_MS, signal) : pace);
  signal.throwIfAborted();
  if (result.resigns) session.resign(chooser(session));
  else await session.choose(result.move, signal);
}

export async function drawChance(session, signal) {
  const report = begin(session, "chance");
  const drawn = post("/api/move", session.request(), signal, () => report({ isBusy: true }));
  const [{ position }] = await Promise.all([drawn, sleep(session.record.isBegun ? PACE_MS : 0, signal)]);
  await session.commit(position.moves.at(-1), signal);
}

const seconds = (session, wanted) => Math.min(wanted, session.server.limits.seconds);

export function hint(session) {
  session.run(async (signal) => {
    const settings = { seconds: seconds(session, HINT_SECONDS), lines: CANDIDATES };
    session.hint = (await think(session, "hint", settings, signal)).move;
  });
}

/** A bot that is to move waits meanwhile. */
export function analyse(session) {
  session.hint = null;
  session.run(async (signal) => {
    await think(session, "analysis", { seconds: seconds(session, ANALYSIS_SECONDS), lines: CANDIDATES }, signal);
    session.resume();
  });
}

/** A bot plays the best move that it has found. If it has found none yet, the game is paused. */
export function stop(session) {
  const { kind, result } = session.activity ?? {};
  if (!STOPPABLE.includes(kind)) return session.review.stop();
  if (kind === "hint") session.hint = result?.move ?? null;
  if (kind !== "bot") session.resume();
  else if (result) session.play(result.move);
  else session.setPaused(true);
}

/** With `mark`, after a click on that cell. The players' choice of dead pieces then holds. */
export async function countUp(session, signal, mark) {
  const { record, isAtEnd } = session;
  const report = mark ? () => {} : begin(session, "count");
  const silence = setTimeout(() => report({ isSilent: true }), SILENCE_MS);
  const dead = mark ? session.count.dead : isAtEnd ? record.dead : null;
  const counting = post("/api/count", { ...session.request(), dead, mark }, signal, () => report({ isBusy: true }));
  session.count = await counting.finally(() => clearTimeout(silence));
  if (mark) record.dead = session.count.dead;
  session.isAnimated = false;
  session.tell("position");
}
