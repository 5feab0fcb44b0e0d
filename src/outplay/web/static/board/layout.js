// Where a picture's places fall on the screen. One cell is 100 units across.

export const UNIT = 100;
const HEXAGON_ROWS = Math.sqrt(3) / 2;
/** From a hexagon to its label, which leaves room for a line along the edge. */
const LABEL_CELLS = 1.25;
const LETTER_EMS = 0.65;
/** In letters. A row's label gets room for no more. */
const LONGEST_LABEL = 20;

export class Layout {
  constructor(picture, isFlipped) {
    this.picture = picture;
    this.sign = isFlipped ? -1 : 1;
    this.rowHeight = UNIT * (picture.board === "hexagons" ? HEXAGON_ROWS : 1);
    this.points = picture.cells.map((cell) => this.point(cell.row, cell.column));
    const ends = picture.lines.flatMap((line) => [this.point(...line.from), this.point(...line.to)]);
    const isSlanted = picture.board === "hexagons";
    const slanted = isSlanted ? this.#slantedLabels() : [];
    ends.push(...slanted.flatMap(({ x, y }) => [{ x: x - 15, y: y - 15 }, { x: x + 15, y: y + 15 }]));
    const reach = (axis, way) =>
      Math.max(...this.points.map((p) => way * p[axis] + 50), ...ends.map((p) => way * p[axis]));
    this.inner = { left: -reach("x", -1), top: -reach("y", -1), right: reach("x", 1), bottom: reach("y", 1) };

    const { left, top, right, bottom } = this.inner;
    const span = Math.max(right - left, bottom - top);
    /** Labels keep their size on the screen, whatever the number of cells. */
    this.fontSize = Math.min(span / 34, 46);
    const rim = isSlanted ? 18 : span / 60;
    const margin = (labels, ems) => (labels.length && !isSlanted ? ems * this.fontSize : rim);
    const letters = Math.max(2, ...picture.rows.map((text) => Math.min(text.length, LONGEST_LABEL)));
    // A frame looks best when it is even, but on a phone each pixel of width is wanted for cells.
    const [before, below] = [margin(picture.rows, 1.6 + LETTER_EMS * (letters - 2)), margin(picture.columns, 1.6)];
    this.box = {
      x: left - before,
      y: top - rim,
      width: right - left + before + rim,
      height: bottom - top + rim + below,
    };
    /** Each is `{x, y, text}`. */
    this.labels = isSlanted ? slanted : this.#straightLabels();
  }

  #straightLabels() {
    const { picture, inner, fontSize } = this;
    return [
      ...picture.rows.map((text, row) => ({ x: (this.box.x + inner.left) / 2, y: this.point(row, 0).y, text })),
      ...picture.columns.map((text, column) => ({ x: this.point(0, column).x, y: inner.bottom + 0.8 * fontSize, text })),
    ];
  }

  /** Rows of hexagons are shifted, so a label stands where its row or its column would go on. */
  #slantedLabels() {
    const { cells, rows, columns } = this.picture;
    const startOf = (row) => Math.min(...cells.filter((cell) => cell.row === row).map((cell) => cell.column));
    const slant = (startOf(2) - startOf(0)) / 2;
    const shift = Number.isFinite(slant) ? slant * LABEL_CELLS : 0;
    return [
      ...rows.map((text, row) => ({ ...this.point(row, startOf(row) - LABEL_CELLS), text })),
      ...columns.map((text, column) => ({ ...this.point(-LABEL_CELLS, column - shift), text })),
    ].filter(({ x }) => Number.isFinite(x));
  }

  point(row, column) {
    return { x: this.sign * column * UNIT, y: this.sign * row * this.rowHeight };
  }

  /** The index of the cell under this point, or null. */
  cellAt({ x, y }) {
    const index = least(this.points, (point) => Math.hypot(point.x - x, point.y - y));
    const point = this.points[index];
    return Math.max(Math.abs(point.x - x), Math.abs(point.y - y)) <= 0.6 * UNIT ? index : null;
  }

  /** The next cell that way on the screen, or the same cell at the edge. */
  neighbour(index, across, down) {
    const from = this.points[index];
    const found = least(this.points, ({ x, y }) => {
      const ahead = (x - from.x) * across + (y - from.y) * down;
      const aside = Math.abs((x - from.x) * down - (y - from.y) * across);
      // A step sideways must not drift into another row.
      return ahead > 0 && (down || aside < ahead) ? ahead + 2 * aside : Infinity;
    });
    return found ?? index;
  }
}

function least(items, cost) {
  let [best, lowest] = [null, Infinity];
  items.forEach((item, index) => {
    if (cost(item) < lowest) [best, lowest] = [index, cost(item)];
  });
  return best;
}

export function cellName(picture, index) {
  const { name, row, column } = picture.cells[index];
  const [rowLabel, columnLabel] = [picture.rows[row], picture.columns[column]];
  if (name || (rowLabel && columnLabel)) return name ?? columnLabel + rowLabel;
  return `row ${rowLabel ?? row}, column ${columnLabel ?? column}`;
}

export const isSquared = (layout) => ["squares", "chequered"].includes(layout.picture.board);
export const moved = ({ x, y }, more = "") => `translate(${x} ${y}) ${more}`;
