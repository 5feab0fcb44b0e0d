// A position with no picture, and a move with no name of its own, as text.

import about from "../about.js";
import { html } from "./dom.js";

const HIDDEN = "?";

const inOrder = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value);
/** What the object's own `__str__` gave, if export met it in a move. */
const nameOf = (object) => about.names[JSON.stringify(object, inOrder)];

export function textOf(value) {
  if (Array.isArray(value)) return `[${value.map(textOf).join(", ")}]`;
  if (value === null || typeof value !== "object") return value === null ? "-" : String(value);
  if (nameOf(value)) return nameOf(value);
  const { type = "", ...rest } = value;
  return `${type}(${Object.entries(rest).map(([name, item]) => `${name}: ${textOf(item)}`).join(", ")})`;
}

function partText(value, isField) {
  if (value === null || typeof value !== "object") return String(value ?? "None");
  if (Array.isArray(value)) {
    const text = value.map((each) => partText(each, isField)).join();
    return isField || !text ? `(${text})` : text;
  }
  const { type = "", ...rest } = value;
  return nameOf(value) ?? `${type}(${Object.values(rest).map((each) => partText(each, true)).join()})`;
}

/** As in outplay's default notation. */
export const moveText = (move) => (move === null ? "pass" : partText(move, false));

const covered = (value) => (Array.isArray(value) ? value.map((item) => item === null ? null : HIDDEN) : value === null ? null : HIDDEN);

/** Follows a hidden attribute's path. An owned one has an entry for each player on the way. */
function masked(value, path, isOwned, viewer) {
  const entries = value && typeof value === "object" && !Array.isArray(value) && Object.entries(value);
  if (isOwned && Array.isArray(value)) {
    return value.map((entry, seat) => (seat === viewer ? entry : masked(entry, path, false, viewer)));
  }
  if (!path.length) return covered(value);
  if (Array.isArray(value)) return value.map((item) => masked(item, path, isOwned, viewer));
  if (!entries || !Object.hasOwn(value, path[0])) return covered(value);
  return { ...value, [path[0]]: masked(value[path[0]], path.slice(1), isOwned, viewer) };
}

/** A board is shown row by row, in columns. */
function block(value) {
  const isGrid = Array.isArray(value) && value.length > 1 && value.every(Array.isArray);
  if (!isGrid) return textOf(value);
  const rows = value.map((row) => row.map(textOf));
  const width = rows.flat().reduce((most, each) => Math.max(most, each.length), 0);
  return rows.map((row) => row.map((each) => each.padStart(width)).join(" ") || "-").join("\n");
}

/** As this player sees it. Once the game is over, all is shown. */
export function fieldList(game, viewer) {
  const hidden = game.isOver() ? [] : about.hidden;
  const seen = hidden.reduce((fields, [path, isOwned]) => (path[0] in fields ? masked(fields, path, isOwned, viewer) : fields), game.fields());
  const rows = Object.entries(seen).filter(([name]) => !name.startsWith("_"));
  return html("dl", { class: "card fields" }, rows.map(([name, value]) => [html("dt", {}, name), html("dd", {}, block(value))]));
}
