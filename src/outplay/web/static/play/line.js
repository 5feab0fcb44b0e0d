// How Undo, Redo and a new move change a record. Each gives a new record, and leaves the old one alone.

import { newId } from "./store.js";

/** What holds only for the last position of a line. */
const OPEN_END = { resigned: null, dead: null, ending: "", summary: "" };
/** What a file said of its game, which is not true of another. */
const NO_FILE = { names: [], comments: [], source: null };

const editsUntil = ({ edits }, ply) => edits.filter((edit) => edit.ply <= ply);
const until = (record, ply) => ({ ...record, ...OPEN_END, moves: record.moves.slice(0, ply), edits: editsUntil(record, ply) });

/** Back to `ply`. Redo will return to the position after `shown` moves. */
export function undone(record, ply, shown) {
  const { moves, edits, resigned, dead, ending, summary } = record;
  const rest = { moves: moves.slice(ply), edits, resigned, dead, ending, summary, shown, wasAtEnd: shown === moves.length };
  return { ...until(record, ply), undone: [...record.undone, rest] };
}

export function redone(record) {
  const { moves, edits, resigned, dead, ending, summary } = record.undone.at(-1);
  const end = { edits, resigned, dead, ending, summary };
  return { ...record, ...end, moves: [...record.moves, ...moves], undone: record.undone.slice(0, -1) };
}

/** With all that Undo took. */
export function whole(record) {
  return record.undone.length ? whole(redone(record)) : record;
}

/** `{next, left}`: the record once this move is made at `ply`, and any game that it parts from. */
export function played(record, ply, move) {
  if (move === record.moves[ply]) return { next: record };
  const old = whole(record);
  if (move === old.moves[ply]) {
    return { next: ply + 1 < old.moves.length ? undone(old, ply + 1, old.moves.length) : { ...old, resigned: null } };
  }
  const byPly = { values: old.values.slice(0, ply + 1), verdicts: old.verdicts.slice(0, ply + 1) };
  const next = { ...until(old, ply), ...byPly, moves: [...old.moves.slice(0, ply), move] };
  // Only a slip that is taken back in a game under way is not worth a place among the recent games.
  const isSlip = ply === record.moves.length && record.undone.every(({ wasAtEnd }) => wasAtEnd) && !old.source && !old.summary;
  if (isSlip || ply === old.moves.length) return { next };
  return { next: { ...next, ...NO_FILE, id: newId() }, left: old };
}
