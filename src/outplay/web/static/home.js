// The games to choose from, and the recent ones to go back to.

import { get, patiently, post } from "./api.js";
import { thumbnail } from "./board/board.js";
import { fill, html } from "./dom.js";
import { toLink } from "./play/link.js";
import { recentGames } from "./play/store.js";
import { counted, seatName } from "./play/words.js";

/** A few moves make a better picture than an empty board. */
const OPENINGS = {
  checkers: { moves: "11-15 23-19 8-11 22-17 4-8 17-13" },
  chess: { moves: "e4 e5 Nf3 Nc6 Bc4 Nf6" },
  connect4: { moves: "4 4 3 5 5 3 4 2 5 5 3 4 6" },
  go: { options: { size: 9 }, moves: "E5 G4 F3 G6 C4 F7 D7 G3 E7 F6 F2 E8 D8" },
  pinpoint: { moves: "RRGP GYYP R@c3 G@h8 R@d3 Y@e6 G@g8 Y@f6 P@h3 RRYJ P@g4 GGPY R@c4 G@h7 JR@d4 P@f5 Y@e7" },
  tictactoe: { moves: "b2 a3 c3 a1 a2" },
};

export async function mount(element, _, signal) {
  const { games } = await get("/api/games", signal);
  const titles = new Map(games.map(({ name, title }) => [name, title]));
  const recent = recentGames().filter(({ game }) => titles.has(game));
  fill(
    element,
    html("h1", { class: "welcome" }, "Pick a game, and watch your opponent think."),
    recent.length > 0 && !recent[0].summary && goOn(recent[0], titles.get(recent[0].game)),
    html("ul", { class: "gallery" }, games.map((game) => card(game, signal))),
    recent.length > 0 && [
      html("h2", {}, "Recent games"),
      html("ul", { class: "recent" }, recent.map((record) => recentItem(record, titles.get(record.game)))),
    ],
  );
}

function card({ name, title }, signal) {
  const preview = html("div", { class: "preview" });
  const opening = Object.hasOwn(OPENINGS, name) ? OPENINGS[name] : {};
  const request = { game: name, options: opening.options ?? {}, moves: opening.moves?.split(" ") ?? [] };
  patiently(() => post("/api/position", request, signal), signal).then(
    ({ picture, text }) => fill(preview, picture ? thumbnail(picture) : html("pre", { "aria-hidden": true }, text)),
    () => {}, // The game's own page says what is wrong.
  );
  const link = html("a", { class: "card", href: `#/play/${encodeURIComponent(name)}` }, preview, html("strong", {}, title));
  return html("li", {}, link);
}

function goOn(record, title) {
  const words = `Go on with ${title}, after ${counted(record.moves.length, "move")}`;
  return html("a", { class: "card go-on", href: `#/play/${toLink(record)}` }, words);
}

function recentItem(record, title) {
  const sides = record.seats.map((seat, player) => record.names[player] || seatName(seat)).join(" – ");
  const when = new Date(record.time).toLocaleDateString("en", { month: "short", day: "numeric" });
  const facts = [record.summary, counted(record.moves.length, "move"), when].filter(Boolean).join(" · ");
  const link = html("a", { class: "card", href: `#/play/${toLink(record)}` },
    html("span", {}, html("strong", {}, title), " ", sides), html("span", { class: "muted" }, facts));
  return html("li", {}, link);
}
