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

/**
 * What a link holds, and then what stays in this browser. `values` and `verdicts` are the graph, by ply.
 * `source` is a loaded game's text and `ending` its result. `undone` is what Redo brings back.
 */
export function newRecord(parts) {
  const shared = { options: {}, position: null, deal: null, seats: [], moves: [], edits: [], resigned: null, dead: null };
  return { ...shared, ...ownParts(), ...parts };
}

function ownParts() {
  const loaded = { names: [], comments: [], source: null, ending: "" };
  return { id: newId(), isFlipped: null, values: [], verdicts: [], undone: [], summary: "", ...loaded };
}

/** Newest first. An entry that cannot be read is passed over. */
export function recentGames() {
  return entries().flatMap(({ link, ...own }) => {
    try {
      return [newRecord({ ...own, ...fromLink(link).record, kept: { link } })];
    } catch {
      return [];
    }
  });
}

/** `record.kept` is what this tab last read or wrote. What another tab has played since is never overwritten. */
export function keepGame(record) {
  const entryOf = () => ({ link: toLink(record), ...Object.fromEntries(Object.keys(ownParts()).map((key) => [key, record[key]])) });
  const { link } = entryOf();
  if (JSON.stringify(entryOf()) === record.kept?.text) return;
  const stored = entries().find(({ id }) => id === record.id);
  if (stored && stored.link !== record.kept?.link && stored.link !== link) {
    if (link === record.kept?.link) return;
    record.id = newId();
  }
  const entry = entryOf();
  record.kept = { link, text: JSON.stringify(entry) };
  const others = entries().filter(({ id }) => id !== record.id);
  const isWorthKeeping = record.position || record.source || (record.moves.length + record.undone.length > 0 && record.isBegun);
  const games = [...(isWorthKeeping ? [{ ...entry, isBegun: true, time: Date.now() }] : []), ...others].slice(0, GAMES_KEPT);
  // Where room runs out, the oldest of the loaded games make way, since each still has its file.
  while (!keepSetting("games", games) && games.some((game) => game.source)) {
    games.splice(games.findLastIndex((game) => game.source), 1);
  }
}

function entries() {
  const stored = setting("games", []);
  return Array.isArray(stored) ? stored.filter((entry) => typeof entry?.link === "string") : [];
}
