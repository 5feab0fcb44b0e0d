// A picture on the screen, and the move that is being made on it.

import { fill, svg } from "../dom.js";
import { animate, changesBetween } from "./changes.js";
import { listen } from "./input.js";
import { Layout, UNIT, cellName, moved } from "./layout.js";
import * as marks from "./marks.js";
import { Picking } from "./picking.js";
import { drawPiece, pieceName } from "./pieces.js";
import { drawSurface } from "./surface.js";

const LARGEST_CELL_PIXELS = 160;
const LAYERS = ["surface", "under", "chosen", "pieces", "over", "targets", "candidates", "ghost"];

/** A board that can only be looked at. */
export function thumbnail(picture) {
  const layout = new Layout(picture, false);
  const pieces = picture.cells.map(
    ({ piece }, index) => piece && svg("g", { transform: moved(layout.points[index]) }, drawPiece(piece)),
  );
  const attributes = { class: `board ${picture.board}`, viewBox: viewBox(layout), "aria-hidden": true };
  return svg("svg", attributes, drawSurface(layout), pieces);
}

const viewBox = ({ box }) => `${box.x} ${box.y} ${box.width} ${box.height}`;

export class Board {
  cursor = 0;
  /** The cell that a finger has pointed to, on a board too fine for one tap to be trusted. */
  aimed = null;

  /** Calls `onMove(move, isDragged)`, `onMark(name)` for a piece in a count, and `onPicking()` whenever what can be chosen changes. */
  constructor(listeners) {
    this.listeners = listeners;
    this.layers = Object.fromEntries(LAYERS.map((name) => [name, svg("g", { class: `${name}-layer` })]));
    this.buttons = svg("g");
    const drawing = svg("g", { "aria-hidden": true, class: "drawing" }, Object.values(this.layers));
    const label = "Board. Arrow keys move, Enter chooses and Escape cancels.";
    // Chromium would make it a stop for Tab, since it listens for focus.
    this.element = svg("svg", { role: "application", "aria-label": label, tabindex: -1 }, drawing, this.buttons);
    listen(this);
  }

  /** `before` is the picture in which `move` was made. `mover` is the piece of who may move now. */
  show({ picture, before, move, mover, canMove, canMark, isFlipped, isAnimated, count }) {
    Object.assign(this, { picture, mover, count, canMark, aimed: null, hovered: null });
    this.layout = new Layout(picture, isFlipped);
    this.changes = changesBetween(before, move, picture);
    this.picking = new Picking(canMove ? picture.clicks : {}, this.liked);
    this.element.setAttribute("class", `board ${picture.board}`);
    this.element.setAttribute("viewBox", viewBox(this.layout));
    this.element.style.maxWidth = `${(this.layout.box.width / UNIT) * LARGEST_CELL_PIXELS}px`;
    fill(this.layers.surface, drawSurface(this.layout));
    fill(this.layers.under, marks.drawUnderPieces(this.layout, this.changes));
    fill(this.layers.over, count ? marks.drawCount(this.layout, count) : marks.drawOverPieces(this.layout, this.changes));
    fill(this.layers.candidates);
    this.drawPieces();
    this.placeButtons();
    this.drawPicking();
    if (isAnimated) animate(this.changes, this.layout.points, this.figures, (...gone) => this.addPiece(...gone));
  }

  showCandidates(candidates) {
    fill(this.layers.candidates, marks.drawCandidates(this.layout, candidates));
  }

  drawPieces() {
    fill(this.layers.pieces);
    this.figures = new Map();
    this.picture.cells.forEach(({ piece }, index) => {
      if (piece) this.figures.set(index, this.addPiece(index, piece));
    });
    for (const index of this.count?.dead ?? []) this.figures.get(index)?.classList.add("faint");
    // The piece that has moved is drawn last, so that it slides over the others.
    const last = this.figures.get(this.changes.route.at(-1));
    if (last) this.layers.pieces.append(last.parentNode);
  }

  addPiece(index, piece) {
    const figure = drawPiece(piece);
    this.layers.pieces.append(svg("g", { transform: moved(this.layout.points[index]) }, figure));
    return figure;
  }

  /** The buttons are kept from one position to the next, and so is the keyboard's focus. */
  placeButtons() {
    const { points } = this.layout;
    while (this.buttons.children.length > points.length) this.buttons.lastChild.remove();
    points.forEach(({ x, y }, index) => {
      const attributes = { class: "cell", role: "button", tabindex: -1, "data-cell": index };
      const button = this.buttons.children[index] ?? this.buttons.appendChild(svg("rect", attributes));
      const box = { x: x - 46, y: y - 46, width: 92, height: 92, rx: 10 };
      for (const [name, value] of Object.entries(box)) button.setAttribute(name, value);
    });
    this.setCursor(Math.min(this.cursor, points.length - 1));
  }

  drawPicking() {
    const { layout, picking } = this;
    this.targets = picking.targets();
    fill(this.layers.chosen, marks.drawChosen(layout, picking.path));
    fill(this.layers.targets, marks.drawTargets(layout, picking));
    [...this.buttons.children].forEach((button, index) => {
      button.setAttribute("aria-label", this.describe(index));
      button.classList.toggle("legal", this.targets.has(index) || this.isMarkable(index));
    });
    this.drawGhost();
    this.listeners.onPicking();
  }

  isMarkable(index) {
    return Boolean(this.canMark && this.picture.cells[index]?.piece);
  }

  describe(index) {
    const { piece, mark } = this.picture.cells[index];
    const facts = [
      cellName(this.picture, index),
      piece ? pieceName(piece) : "empty",
      mark,
      this.changes.last.includes(index) && "last move",
      this.changes.turned.includes(index) && "changed colour",
      this.count?.dead.has(index) && "dead",
      this.count?.owners.has(index) && `counts for ${this.count.owners.get(index)}`,
      this.picking.path.includes(index) && "chosen",
      this.targets.has(index) && "playable",
    ];
    return facts.filter(Boolean).join(", ");
  }

  /** Shows a piece part of the way through its move, or where a click would put one. */
  drawGhost(carriedTo) {
    const { path, held } = this.picking;
    const lifted = this.picture.cells[path[0]]?.piece;
    const isUnderWay = Boolean(lifted) && (path.length > 1 || Boolean(carriedTo));
    for (const [index, figure] of this.figures) figure.classList.toggle("lifted", isUnderWay && index === path[0]);
    const place = (piece, point, kind) => svg("g", { class: kind, transform: moved(point) }, drawPiece(piece));
    const shown = this.targets.get(this.aimed ?? this.hovered);
    const piece = held ?? this.mover;
    const previews = shown !== undefined && piece && !path.length && !this.picture.cells[shown].piece;
    fill(
      this.layers.ghost,
      this.aimed !== null && marks.drawCrosshair(this.layout, this.aimed),
      isUnderWay && place(lifted, carriedTo ?? this.layout.points[path.at(-1)]),
      previews && place(piece, this.layout.points[shown], this.aimed === null && "faint"),
    );
  }

  /** `choice` is a cell's index, or the name of a piece in the tray. */
  choose(choice, isDragged = false) {
    this.aimed = null;
    if (this.isMarkable(choice)) return this.listeners.onMark(cellName(this.picture, choice));
    const move = this.picking.choose(choice);
    if (this.picking.held) this.liked = pieceName(this.picking.held);
    if (move === null) this.drawPicking();
    else this.listeners.onMove(move, isDragged);
  }

  /** Drops any half-made move, and takes in hand the piece that this one starts with. */
  prepare(move) {
    this.cancel();
    const piece = this.picture.clicks[move]?.[0]?.piece;
    if (piece && this.picking.held) this.choose(pieceName(piece));
  }

  cancel() {
    this.aimed = null;
    this.picking.cancel();
    this.drawPicking();
  }

  aim(cell) {
    if (cell === this.aimed || !this.targets.size) return this.choose(cell);
    this.aimed = cell;
    this.drawPicking();
  }

  hover(cell) {
    if (cell === this.hovered) return;
    this.hovered = cell;
    this.drawGhost();
  }

  canLift(cell) {
    const { path, all } = this.picking;
    if (path.length > 1 || this.targets.has(cell) && path.length) return path.at(-1) === cell;
    const starts = all.some(([, steps]) => steps[0].cells?.includes(cell) && steps[1]?.cells);
    return starts && Boolean(this.picture.cells[cell].piece);
  }

  carry(cell, point) {
    if (this.picking.path.at(-1) !== cell) this.choose(cell);
    this.drawGhost(point);
  }

  drop(cell) {
    if (this.targets.has(cell)) this.choose(cell, true);
    else this.drawGhost();
  }

  setCursor(index) {
    this.buttons.children[this.cursor]?.setAttribute("tabindex", -1);
    this.cursor = index;
    this.buttons.children[index].setAttribute("tabindex", 0);
  }

  focusOn(index) {
    this.buttons.children[index].focus();
    this.hover(index);
  }
}
