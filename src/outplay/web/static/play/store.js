// The recent games and the settings, in the browser's own storage. The page also works without it.

import { fromLink, toLink } from "./link.js";

const PREFIX = "outplay.1.";
const GAMES_KEPT = 30;
export const HUMAN = "human";

export function setting(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name)) ?? fallback;
  } catch {
    return fallback;
  }
}

/** Whether it could be kept. */
export function keepSetting(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    // Storage is full or switched off. The address bar still holds the game.
    return false;
  }
}

export const newId = () => Math.random().toString(36).slice(2);

/** What a link holds, and then what stays in this browser. `values` is the graph, by ply, and `source` a loaded game's text. */
export function newRecord(parts) {
  const shared = { options: {}, position: null, seats: [], moves: [], edits: [], resigned: null };
  const own = { id: newId(), isFlipped: null, names: [], comments: [], values: [], source: null };
  return { ...shared, ...own, ...parts };
}

/** Newest first. An entry that cannot be read is passed over. */
export function recentGames() {
  return entries().flatMap(({ link, ...own }) => {
    try {
      return [newRecord({ ...own, ...fromLink(link) })];
    } catch {
      return [];
    }
  });
}

export function keepGame(record) {
  const { id, isFlipped, names, comments, values, summary, source } = record;
  const entry = { link: toLink(record), id, isFlipped, names, comments, values, summary, source, time: Date.now() };
  const others = entries().filter((other) => other.id !== id);
  const isWorthKeeping = record.position || record.source || (record.moves.length > 0 && record.isBegun);
  const games = [...(isWorthKeeping ? [{ ...entry, isBegun: true }] : []), ...others].slice(0, GAMES_KEPT);
  // Where room runs out, the oldest of the loaded games make way, since each still has its file.
  while (!keepSetting("games", games) && games.some((game) => game.source)) {
    games.splice(games.findLastIndex((game) => game.source), 1);
  }
}

function entries() {
  const stored = setting("games", []);
  return Array.isArray(stored) ? stored.filter((entry) => typeof entry?.link === "string") : [];
}
