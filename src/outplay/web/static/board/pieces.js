// Draws a piece, `{shape, colour, text}`, in a box of 100 by 100 about the origin.

import { svg } from "../dom.js";
import { CHESSMEN } from "./chessmen.js";

// Each colour has an emblem too, so that nobody has to tell pieces apart by colour alone.
const EMBLEMS = {
  red: "M-14 0a14 14 0 1 0 28 0a14 14 0 1 0-28 0z",
  green: "M0-18l17 29h-34z",
  blue: "M-13-13h26v26h-26z",
  yellow: "M-5-17h10v12h12v10h-12v12h-10v-12h-12v-10h12z",
  purple: "M0-19l16 19l-16 19l-16-19z",
};
const FACE_DOWN = "?";
const STAR = "M0-19l5 13l14 1l-11 9l4 14l-12-8l-12 8l4-14l-11-9l14-1z";
const CROWN = "M-20 15l-5-27l15 11l10-18l10 18l15-11l-5 27z";

const disc = (kind = "body") => [
  svg("circle", { class: "shadow", r: 42, cx: 1.5, cy: 3.5 }),
  svg("circle", { class: kind, r: 42 }),
  svg("path", { class: "shine", d: "M-30-13a33 33 0 0 1 19-18" }),
];
const path = (kind, d) => d && svg("path", { class: kind, d });

const SHAPES = {
  disc: (emblem) => [disc(), path("emblem", emblem)],
  crowned: () => [disc(), path("emblem solid", CROWN)],
  joker: (emblem) => [disc("wild"), path("wild-emblem", emblem ?? STAR)],
  ring: () => svg("circle", { class: "stroke", r: 27 }),
  cross: () => path("stroke", "M-24-24l48 48m0-48l-48 48"),
  card: () => svg("rect", { class: "card-face", x: -38, y: -47, width: 76, height: 94, rx: 9 }),
  block: (emblem) => [
    svg("rect", { class: "body", x: -44, y: -44, width: 88, height: 88, rx: 12 }),
    path("emblem", emblem),
  ],
};

export function drawPiece({ shape, colour, text }) {
  const figure = shape in CHESSMEN ? chessman(shape) : shape && counter(shape, text ? "" : EMBLEMS[colour]);
  const size = Math.min(shape ? 44 : 60, (shape === "card" ? 96 : shape ? 105 : 135) / [...(text ?? " ")].length);
  const label = text && svg("text", { class: shape ? "on" : "bare", "font-size": size }, text);
  const side = shape === "card" ? (text === FACE_DOWN ? " playing-card back" : " playing-card") : "";
  return svg("g", { class: `piece ${colour ?? "neutral"}${side}` }, figure, label);
}

function counter(shape, emblem) {
  return svg("g", { class: "counter" }, SHAPES[shape](emblem));
}

function chessman(shape) {
  const { body, trim } = CHESSMEN[shape];
  const parts = [body.map((d) => path("body", d)), trim && path("trim", trim)];
  return svg("g", { class: "chessman", transform: "translate(-50 -49)" }, parts);
}

/** A piece by itself, as on a button or in a hand. */
export function pieceIcon(piece) {
  const attributes = { class: "piece-icon", viewBox: "-50 -50 100 100", role: "img" };
  return svg("svg", { ...attributes, "aria-label": pieceName(piece) }, drawPiece(piece));
}

export function pieceName({ shape, colour, text }) {
  if (shape === "card" && text === FACE_DOWN) return "face down";
  const noun = { disc: "piece", crowned: "crowned piece" }[shape] ?? shape;
  return [colour, noun, text].filter(Boolean).join(" ");
}

export const samePiece = (a, b) => (a && pieceName(a)) === (b && pieceName(b));
