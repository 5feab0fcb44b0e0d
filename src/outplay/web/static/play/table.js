// The board, or a game's text, and the tray below it for whatever is not a click on a cell.

import { Board } from "../board/board.js";
import { cellName } from "../board/layout.js";
import { pieceIcon, pieceName } from "../board/pieces.js";
import { html } from "../dom.js";
import { iconButton, refill } from "./controls.js";
import { CANDIDATES, isShown } from "./searches.js";
import { chooser, needsHandOver } from "./secrecy.js";
import { HUMAN } from "./store.js";
import { playerName, ranked } from "./words.js";

const BUTTONS_SHOWN = 300;
const NUDGES = { left: [-1, 0], up: [0, -1], down: [0, 1], right: [1, 0] };

export function tablePanel(session) {
  const text = html("pre", { class: "card position-text", tabindex: 0, "aria-label": "Position" });
  const tray = html("div", { class: "tray", role: "group", "aria-label": "Moves to choose from", tabindex: -1 });
  const board = new Board({
    onMove: (move, isDragged) => session.play(move, !isDragged),
    onPicking: drawTray,
    onMark: (cell) => session.markDead(cell),
  });
  const frame = html("div", { class: "board-frame" }, board.element);
  let [offered, columns] = [null, 1];
  const canMove = () => session.isOpenToMove;

  function drawPosition() {
    const { position, comparedWith } = session;
    const { picture } = position;
    frame.hidden = !picture;
    text.hidden = Boolean(picture) || !position.text;
    text.textContent = position.text;
    // The widest so far, so that the type keeps its size from move to move.
    columns = position.text.split("\n").reduce((most, line) => Math.max(most, line.length), columns);
    text.style.setProperty("--columns", columns);
    if (!picture) return drawTray();
    board.show({
      picture,
      before: comparedWith?.picture,
      move: position.shown[comparedWith?.moves.length],
      mover: picture.players[chooser(session)]?.piece,
      canMove: canMove(),
      canMark: session.canMark,
      isFlipped: isFlipped(session),
      isAnimated: session.isAnimated,
      count: session.count && countOn(picture, session.count),
    });
    drawCandidates();
  }

  function drawCandidates() {
    if (!session.position?.picture) return;
    const { hint, activity } = session;
    const thought = session.thoughts[session.ply];
    const isDrawn = isShown(thought) && activity?.kind !== "hint";
    const candidates = isDrawn ? ranked(thought.result).filter((each) => each.isContender) : [];
    board.showCandidates(hint ? [{ move: hint, label: "!" }] : candidates.slice(0, CANDIDATES));
  }

  /** A click on the hinted cell must make the hinted move, so its piece is taken in hand. */
  function offerHint() {
    if (offered === session.hint) return;
    offered = session.hint;
    const { picture } = session.position;
    if (picture && offered !== null) board.prepare(offered);
    else drawTray();
  }

  function moveButton(move) {
    const isHint = move === session.hint;
    return html("button", { class: isHint ? "move hinted" : "move", onclick: () => session.play(move) }, move);
  }

  function pieceButton(piece) {
    const name = pieceName(piece);
    const pressed = board.picking.held && { "aria-pressed": board.picking.held === piece };
    return html("button", { class: "pick", title: name, ...pressed, onclick: () => choosePiece(name) }, pieceIcon(piece));
  }

  function choosePiece(name) {
    const endsMove = board.picking.completedBy(name) !== null;
    board.choose(name);
    if (endsMove) board.focusOn(board.cursor);
  }

  function aimingButtons() {
    const { aimed, layout, picture } = board;
    const nudge = (way) => {
      const next = layout.neighbour(aimed, ...NUDGES[way]);
      return iconButton(way, `Aim ${way}`, () => next === aimed || board.aim(next));
    };
    const attributes = { class: "primary", disabled: !board.targets.has(aimed), onclick: () => board.choose(aimed) };
    const confirm = html("button", attributes, `Play ${cellName(picture, aimed)}`);
    return [Object.keys(NUDGES).map(nudge), confirm, iconButton("cancel", "Cancel", () => board.cancel())];
  }

  function drawTray() {
    const { legal, picture } = session.position;
    if (needsHandOver(session) && session.isAtEnd) return refill(tray, handOver(session));
    if (!canMove()) return refill(tray);
    const loose = legal.filter((move) => !picture || !Object.hasOwn(picture.clicks, move));
    const buttons = [loose.slice(0, BUTTONS_SHOWN).map(moveButton), loose.length > BUTTONS_SHOWN && typedMove(session)];
    const { picking } = board;
    if (loose.length || picking.held) tray.classList.add("kept");
    if (!picture) return refill(tray, buttons);
    if (board.aimed !== null) return refill(tray, aimingButtons());
    if (!picking.isBegun) return refill(tray, (picking.held ? picking.tray : picking.pieces()).map(pieceButton), buttons);
    const choices = [...picking.pieces().map(pieceButton), ...picking.finished().map(moveButton)];
    if (!choices.length) return refill(tray, buttons);
    const cancel = html("button", { onclick: () => board.cancel() }, "Cancel");
    refill(tray, html("span", { class: "muted" }, "Which?"), choices, cancel);
    choices[0].focus();
  }

  session.addEventListener("position", drawPosition);
  session.addEventListener("activity", drawCandidates);
  session.addEventListener("activity", offerHint);
  return html("div", { class: "table" }, frame, text, tray);
}

/** Until the player says otherwise, a lone person sits at the near side of a chequered board. */
export function isFlipped({ record, position }) {
  const sitsOpposite = record.seats.length === 2 && record.seats.indexOf(HUMAN) === 1;
  return record.isFlipped ?? (sitsOpposite && position.picture?.board === "chequered");
}

/** The server's count names cells and players. A board wants indexes and colours. */
function countOn(picture, { owners, dead }) {
  const indexes = new Map(picture.cells.map((_, index) => [cellName(picture, index), index]));
  const known = (name) => indexes.has(name);
  const colourOf = (name) => picture.players[owners[name]]?.piece?.colour;
  return {
    owners: new Map(Object.keys(owners).filter(known).map((name) => [indexes.get(name), colourOf(name)])),
    dead: new Set(dead.map((name) => indexes.get(name))),
  };
}

function handOver(session) {
  const name = playerName(session.position, chooser(session));
  return html("button", { class: "primary", onclick: () => session.takeDevice() }, `I am ${name}, and only I am looking`);
}

function typedMove(session) {
  const input = html("input", { "aria-label": "Type a move", placeholder: "Or type a move", required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    session.play(input.value);
  };
  return html("form", { onsubmit }, input, " ", html("button", {}, "Play"));
}
