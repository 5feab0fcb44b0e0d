// What several drawings have in common. Whatever differs between them is shown face down.
// It follows outplay's contract/hidden/masking.py.

const FACE_DOWN = "?";
const PIECE = { shape: "card", text: FACE_DOWN };
const WORD = /([^\s,:;()[\]{}|'"<>=]+)/u;
const SHORTEST_ROW = 4;

const areSame = (values) => new Set(values.map((each) => JSON.stringify(each))).size === 1;
const areAsLong = (rows) => areSame(rows.map((row) => [...row].length));
const column = (rows, at) => rows.map((row) => row?.[at]);

export const commonText = (texts) => merged(texts.map((text) => text.split("\n")), commonLine).join("\n");

/** Where their lengths differ, only the ends that they share are kept. */
function merged(rows, merge) {
  if (areAsLong(rows)) return rows[0].map((first, at) => (areSame(column(rows, at)) ? first : merge(column(rows, at))));
  const head = sharedStart(rows);
  const tail = sharedStart(rows.map((row) => row.slice(head.length).reverse()));
  return [...head, FACE_DOWN, ...tail.reverse()];
}

function sharedStart(rows) {
  const end = rows[0].findIndex((_, at) => !areSame(column(rows, at)));
  return end < 0 ? [...rows[0]] : rows[0].slice(0, end);
}

function commonLine(lines) {
  const rows = lines.map((line) => line.split(WORD));
  // A grid in which a space is an empty cell.
  if (!areAsLong(rows) && areAsLong(lines)) return commonCharacters(lines);
  return merged(rows, commonWord).join("");
}

function commonWord(words) {
  if (areSame(words.map((word) => word.trim())) || words[0].search(WORD)) return words[0];
  if (!areAsLong(words)) return FACE_DOWN;
  const { length } = [...words[0]];
  const isRow = length >= SHORTEST_ROW && !words.every((word) => /^\p{L}+$/u.test(word));
  return isRow ? commonCharacters(words) : FACE_DOWN.repeat(length);
}

const commonCharacters = (texts) => merged(texts.map((text) => [...text]), () => FACE_DOWN).join("");

/** The first keeps its layout and its clicks. */
export function commonPicture(pictures) {
  const [first] = pictures;
  const placeOf = (cell) => `${cell.row},${cell.column}`;
  const byPlace = pictures.map(({ cells }) => new Map(cells.map((cell) => [placeOf(cell), cell])));
  return {
    ...first,
    cells: first.cells.map((cell) => commonCell(byPlace.map((each) => each.get(placeOf(cell))))),
    rows: merged(column(pictures, "rows"), commonText),
    columns: merged(column(pictures, "columns"), commonText),
    lines: first.lines.filter((line) => pictures.every(({ lines }) => lines.some((each) => areSame([line, each])))),
    players: first.players.map((_, seat) => commonPlayer(column(column(pictures, "players"), seat))),
    note: commonText(column(pictures, "note")),
  };
}

const agreed = (parts) => Object.fromEntries(Object.entries(parts[0]).filter(([key]) => areSame(column(parts, key))));

function commonCell(cells) {
  // Where it lies is itself a secret.
  if (cells.includes(undefined)) return { row: cells[0].row, column: cells[0].column };
  return { ...agreed(cells), ...(!areSame(column(cells, "piece")) && { piece: PIECE }) };
}

function commonPlayer(players) {
  const player = agreed(players);
  for (const key of ["name", "score"].filter((each) => players[0][each] !== undefined)) {
    player[key] = commonText(column(players, key).map((each) => String(each ?? "")));
  }
  const hands = column(players, "hand");
  return { ...player, hand: hands[0]?.map((first, at) => (areSame(column(hands, at)) ? first : PIECE)) };
}
