// What the last move did, found by comparing two pictures, and its animation.

import { routeOf } from "./picking.js";
import { samePiece } from "./pieces.js";

const PLACED_AT_MOST = 4;
const placeOf = ({ row, column }) => `${row} ${column}`;

/** All indexes are of the later picture, whose cells need not be those of the earlier one. */
export function changesBetween(before, move, after) {
  if (!before) return { route: [], last: [], arrived: [], turned: [], gone: [] };
  const indexes = new Map(after.cells.map((cell, index) => [placeOf(cell), index]));
  const pieces = new Map(before.cells.map((cell) => [placeOf(cell), cell.piece]));
  const route = routeOf(before, move)
    .map((index) => indexes.get(placeOf(before.cells[index])))
    .filter((index) => index !== undefined);
  const changes = { route, arrived: [], turned: [], gone: [] };
  after.cells.forEach((cell, index) => {
    const [was, is] = [pieces.get(placeOf(cell)), cell.piece];
    if (samePiece(was, is)) return;
    // Another text is another piece, as when a hand of cards closes up.
    const isTurned = was && is && was.colour !== is.colour && was.text === is.text;
    if (!is) changes.gone.push({ index, piece: was });
    else if (isTurned && !route.includes(index)) changes.turned.push(index);
    else changes.arrived.push(index);
  });
  // A placement may fill more cells than were clicked, and one made by a button has no route.
  const placed = route.length <= 1 && changes.arrived.length <= PLACED_AT_MOST ? changes.arrived : [];
  return { ...changes, last: [...new Set([...route, ...placed])] };
}

const STEP_MS = 170;

/** `figures` holds the element of each piece by its cell, and `leave` draws one that has gone. */
export function animate({ route, arrived, turned, gone }, points, figures, leave) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [start, end] = [route[0], route.at(-1)];
  const slides = route.length > 1 && figures.has(end) && gone.some(({ index }) => index === start);
  const duration = STEP_MS * (slides ? route.length - 1 : 1);
  if (slides) {
    const offset = ({ x, y }) => `translate(${x - points[end].x}px, ${y - points[end].y}px)`;
    const frames = route.map((index) => ({ transform: offset(points[index]) }));
    figures.get(end).animate(frames, { duration, easing: "ease-in-out" });
  }
  for (const index of arrived.filter((each) => !slides || each !== end)) {
    figures.get(index).animate({ transform: ["scale(1.25)", "none"], opacity: [0, 1] }, STEP_MS);
  }
  for (const index of turned) {
    figures.get(index).animate({ transform: ["scaleX(-1)", "none"] }, 3 * STEP_MS);
  }
  for (const { index, piece } of gone.filter((each) => !slides || each.index !== start)) {
    const figure = leave(index, piece);
    figure.animate({ opacity: [1, 0] }, duration + STEP_MS).onfinish = () => figure.remove();
  }
}
