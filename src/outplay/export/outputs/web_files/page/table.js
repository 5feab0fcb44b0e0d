// The board, as a picture, as text or as fields, and below them a tray for whatever is not a click on a cell.

import { Board } from "./board/board.js";
import { cellName } from "./board/layout.js";
import { pieceIcon, pieceName } from "./board/pieces.js";
import { fill, html } from "./dom.js";
import { fieldList, moveText } from "./fields.js";

export class Table {
  #frame = html("div", { class: "board-frame" });
  #tray = html("div", { class: "tray", role: "group", "aria-label": "Moves to choose from" });
  #names = new Map();
  elements = [this.#frame, this.#tray];

  constructor(onMove) {
    this.play = (key) => onMove(JSON.parse(key));
    this.board = new Board({ onMove: this.play, onPicking: () => this.#drawTray(), onMark() {} });
  }

  /** `moves` are those that the person may make now. `before` is the picture in which `move` was made. */
  show({ game, viewer, picture, text, before, move, moves, labels }) {
    this.#names = new Map(moves.map((each, at) => [JSON.stringify(each), labels?.[at] ?? moveText(each)]));
    this.picture = picture;
    if (!picture) {
      fill(this.#frame, text ? html("pre", { class: "card text" }, text) : fieldList(game, viewer));
      return this.#drawTray();
    }
    if (this.board.element.parentNode !== this.#frame) fill(this.#frame, this.board.element);
    const isFlipped = viewer === 1 && picture.board === "chequered";
    const mover = picture.players[game.turn]?.piece;
    const shown = { picture, before, move: JSON.stringify(move), mover, isFlipped };
    this.board.show({ ...shown, canMove: moves.length > 0, isAnimated: Boolean(before) });
  }

  /** Waits for a press of the one button. */
  ask(text) {
    return new Promise((onclick) => fill(this.#tray, html("button", { class: "move", onclick }, text)));
  }

  #drawTray() {
    const { board, picture } = this;
    const button = (text, onclick) => html("button", { class: "move", onclick }, text);
    const moveButton = (key) => button(this.#names.get(key), () => this.play(key));
    const loose = [...this.#names.keys()].filter((key) => !picture || !Object.hasOwn(picture.clicks, key)).map(moveButton);
    if (!picture || !this.#names.size) return fill(this.#tray, loose);
    const { picking, aimed } = board;
    const pieceButton = (piece) => {
      const pressed = picking.held && { "aria-pressed": picking.held === piece };
      return html("button", { class: "pick", title: pieceName(piece), ...pressed, onclick: () => board.choose(pieceName(piece)) }, pieceIcon(piece));
    };
    const cancel = button("Cancel", () => board.cancel());
    if (aimed !== null) {
      return fill(this.#tray, board.targets.has(aimed) && button(`Play ${cellName(picture, aimed)}`, () => board.choose(aimed)), cancel);
    }
    if (!picking.isBegun) return fill(this.#tray, (picking.held ? picking.tray : picking.pieces()).map(pieceButton), loose);
    fill(this.#tray, picking.pieces().map(pieceButton), picking.finished().map(moveButton), cancel);
  }
}
