// Checks what a caller gives, so that a slip is an error and not another search.

import about from "./about.js";
import { failure } from "./instance.js";

const LIMITS = ["depth", "nodes", "simulations"];
const SEARCH_OPTIONS = ["level", "bot", "seconds", ...LIMITS, "seed", "player", "signal", "onProgress"];

function demand(isGood, name, wanted, value) {
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  if (!isGood) throw failure("BAD_ARGUMENT", `${name} must be ${wanted}, but is ${shown}.`);
}

/** Those that are null or undefined count as left out. */
export function known(options, names) {
  demand(typeof options === "object" && options !== null, "The options", "an object", options);
  for (const name of Object.keys(options)) demand(names.includes(name), "An option", `one of ${names.join(", ")}`, name);
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value != null));
}

export function whole(name, value, least, most = Number.MAX_SAFE_INTEGER) {
  const wanted = most === Number.MAX_SAFE_INTEGER ? `at least ${least}` : `from ${least} to ${most}`;
  demand(Number.isInteger(value) && value >= least && value <= most, name, `a whole number, ${wanted}`, value);
  return value;
}

export const playerOf = (player) => whole("player", player, 0, about.numPlayers - 1);

export function seedOf(seed = Math.floor(Math.random() * 2 ** 53)) {
  const isWhole = Number.isSafeInteger(seed) || (typeof seed === "bigint" && BigInt.asIntN(64, seed) === seed);
  demand(isWhole, "seed", "a whole number of up to 64 bits", seed);
  return BigInt(seed);
}

export function searchOptions(given, turn) {
  const options = known(given, SEARCH_OPTIONS);
  const { level, bot, seconds, player, signal, onProgress } = options;
  if (level !== undefined) demand(about.levels.includes(level), "level", `one of ${about.levels.join(", ")}`, level);
  if (bot !== undefined) demand(about.bots.includes(bot), "bot", `one of ${about.bots.join(", ")}`, bot);
  if (seconds !== undefined) demand(typeof seconds === "number" && seconds >= 0, "seconds", "a number, 0 or more", seconds);
  for (const name of LIMITS.filter((each) => each in options)) {
    whole(name, options[name], 1, name === "depth" ? about.maxDepth : undefined);
  }
  if (signal !== undefined) demand(typeof signal.aborted === "boolean", "signal", "an AbortSignal", signal);
  if (onProgress !== undefined) demand(typeof onProgress === "function", "onProgress", "a function", onProgress);
  if (player !== undefined) demand(playerOf(player) === turn || turn < 0, "player", `${turn}, whose turn it is`, player);
  else demand(turn !== about.everyone, "player", "given, since all players choose at once here", player);
  return { ...options, seed: seedOf(options.seed) };
}
