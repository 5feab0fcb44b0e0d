// The board under the pieces: its frame, cells, lines and labels.

import { svg } from "../dom.js";
import { isSquared, moved } from "./layout.js";

const HEXAGON = "M0-57.7l50 28.85v57.7l-50 28.85l-50-28.85v-57.7z";
const square = (kind, half, rx) =>
  svg("rect", { class: kind, x: -half, y: -half, width: 2 * half, height: 2 * half, rx });

const CELLS = {
  squares: () => square("tile", 47.5, 7),
  chequered: ({ row, column }) => square(Math.round(row + column) % 2 ? "dark" : "light", 50),
  holes: () => svg("circle", { class: "hole", r: 41 }),
  hexagons: () => svg("path", { class: "tile edged", d: HEXAGON }),
  plain: () => svg("circle", { class: "spot", r: 9 }),
  lines: () => null,
};

export function drawSurface(layout) {
  const { picture, points, box, fontSize } = layout;
  // Only a square has a corner that a piece leaves free.
  const showsNames = isSquared(layout) && !picture.rows.length && !picture.columns.length;
  const cells = picture.cells.map((cell, index) => {
    const name = showsNames && cell.name?.length <= 3 && cell.name;
    const parts = [
      CELLS[picture.board](cell),
      cell.dot && svg("circle", { class: "dot", r: 11 }),
      name && svg("text", { class: "cell-name", x: -48, y: -41 }, name),
    ].filter(Boolean);
    return parts.length > 0 && svg("g", { transform: moved(points[index]) }, parts);
  });
  return [
    svg("rect", { class: "frame", ...box, rx: 0.6 * fontSize }),
    picture.board === "lines" && svg("path", { class: "ruling", d: ruling(layout) }),
    cells,
    picture.lines.map((line) => drawLine(layout, line)),
    svg("g", { class: "labels", "font-size": fontSize }, layout.labels.map(({ x, y, text }) => svg("text", { x, y }, text))),
  ];
}

/** Joins each cell to those that are one place to its right and one below. */
function ruling(layout) {
  const places = new Set(layout.picture.cells.map(({ row, column }) => `${row} ${column}`));
  return layout.picture.cells
    .flatMap(({ row, column }, index) =>
      [[row + 1, column], [row, column + 1]]
        .filter((place) => places.has(place.join(" ")))
        .map((place) => segment(layout.points[index], layout.point(...place))),
    )
    .join("");
}

const segment = (from, to) => `M${from.x} ${from.y}L${to.x} ${to.y}`;

function drawLine(layout, { from, to, colour }) {
  const d = segment(layout.point(...from), layout.point(...to));
  return svg("path", { class: colour ? `line coloured ${colour}` : "line", d });
}
