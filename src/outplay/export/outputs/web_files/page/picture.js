// What `outplay_picture` gives, in the form that the board draws. Export has checked it in Python.

const BLANKS = ["", "."];

const isDict = (value) => Boolean(value?.entries) && !Array.isArray(value);
const partsOf = (dict) => Object.fromEntries(dict.entries.filter(([, value]) => value !== null));
const textOf = (value) => (typeof value === "number" ? String(Number(value.toPrecision(6))) : String(value));
const rounded = (number) => Math.round(number * 1000) / 1000;
const isPlace = (value) => Array.isArray(value) && value.length === 2 && value.every((x) => typeof x === "number");
const placeKey = (place) => place.map(rounded).join();
const cellParts = (value) => (value === null ? {} : isDict(value) ? partsOf(value) : { text: value });

function pieceOf({ shape, colour, text }) {
  const label = text === undefined ? "" : textOf(text).trim();
  const piece = {
    ...(colour && { shape: "disc", colour }),
    ...(shape && { shape }),
    ...(!BLANKS.includes(label) && { text: label }),
  };
  return Object.keys(piece).length ? piece : undefined;
}

const readPiece = (value) => pieceOf(cellParts(value));

function readCells(given) {
  const placed = isDict(given)
    ? given.entries
    : given.flatMap((cells, row) => [...cells].map((cell, column) => [[row, column], cell]));
  return placed.map(([[row, column], value]) => {
    const { name, mark, dot, ...rest } = cellParts(value);
    const [named, marked] = [name, mark].map((x) => (x === undefined || x === false ? undefined : textOf(x)));
    return { row: rounded(row), column: rounded(column), piece: pieceOf(rest), name: named, mark: marked, dot: Boolean(dot) };
  });
}

function readSteps(value, indexes) {
  if (value === null || value === undefined) return [];
  return (isPlace(value) ? [value] : value).map((step) => {
    if (isDict(step) || typeof step === "string") return { piece: readPiece(step) };
    return { cells: (isPlace(step) ? [step] : step).map((place) => indexes.get(placeKey(place))) };
  });
}

/** For a move that is itself a place, or a tuple of places. */
function plainSteps(move, indexes) {
  const places = isPlace(move) ? [move] : Array.isArray(move) ? move : [];
  return places.every((x) => isPlace(x) && indexes.has(placeKey(x))) ? readSteps(places, indexes) : [];
}

function readPlayer(dict) {
  const { name, score, piece, hand } = partsOf(dict);
  return { name, score, piece: piece && readPiece(piece), hand: hand && [...hand].map(readPiece) };
}

/** Null for no picture. Its clicks are by the JSON of each of these moves. */
export function readPicture(given, moves) {
  if (!given) return null;
  const { board = "squares", cells: listed, clicks, rows = [], columns = [], lines = [], players = [], note = "" } = partsOf(given);
  const cells = readCells(listed);
  if (!cells.length) return null;
  const indexes = new Map(cells.map(({ row, column }, index) => [placeKey([row, column]), index]));
  const known = clicks && new Map(clicks.entries.map(([move, steps]) => [JSON.stringify(move), steps]));
  const steps = moves.map((move) => {
    const key = JSON.stringify(move);
    return [key, known ? readSteps(known.get(key), indexes) : plainSteps(move, indexes)];
  });
  return {
    board,
    cells,
    clicks: Object.fromEntries(steps.filter(([, each]) => each.length)),
    rows: [...rows].map(textOf),
    columns: [...columns].map(textOf),
    lines: lines.map(([from, to, colour]) => ({ from, to, colour })),
    players: players.map(readPlayer),
    note: textOf(note),
  };
}
