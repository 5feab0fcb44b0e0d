// The view of one game. `link` is a game's name, for a new game, or else a whole link.

import { Unavailable, get } from "../api.js";
import { fill, html } from "../dom.js";
import { filesPanel } from "./files.js";
import { fromLink, toLink } from "./link.js";
import { movesPanel } from "./moves.js";
import { seatsPanel } from "./seats.js";
import { Session } from "./session.js";
import { setupDialog } from "./setup.js";
import { statusPanel, toolbar } from "./status.js";
import { keepGame, keepSetting, newRecord, recentGames, setting } from "./store.js";
import { tablePanel } from "./table.js";
import { thinkingPanel } from "./thinking.js";
import { summary } from "./words.js";

/** The small board is the better one to meet the game on. */
const FIRST_OPTIONS = { go: { size: 9 } };

export async function mount(element, link, signal) {
  const server = await get("/api/games", signal);
  const leaving = new AbortController();
  signal.addEventListener("abort", () => leaving.abort());
  try {
    const { record, view } = link.includes("?") ? linked(link) : { record: freshRecord(link, server) };
    const game = server.games.find(({ name }) => name === record.game);
    if (!game) throw new Error(`This server has no game called “${record.game}”.`);
    const session = new Session(game, server);
    leaving.signal.addEventListener("abort", () => session.close());
    const panels = playView(session, leaving.signal);
    fill(element, html("p", { class: "muted" }, "Setting up the board…"));
    await session.open(record, leaving.signal, view);
    if (element.isConnected) document.title = `${game.title} · outplay`;
    fill(element, panels);
    keepUp(session, element, leaving.signal);
  } catch (error) {
    leaving.abort();
    if (error instanceof Unavailable) throw error;
    const wayOut = html("p", {}, "None of your games was changed. ", html("a", { href: "#/" }, "Go to your games"), ".");
    fill(element, html("div", { class: "dead-end" }, html("p", { class: "error", role: "alert" }, error.message), wayOut));
  }
}

function linked(link) {
  const { record: shared, view } = fromLink(link);
  const known = recentGames().find((record) => toLink(record) === toLink(shared));
  return { record: known ?? newRecord({ ...shared, isBegun: true }), view };
}

function freshRecord(link, server) {
  const game = new URLSearchParams(`game=${link}`).get("game");
  const { options = FIRST_OPTIONS[game] ?? {}, seats = [] } = setting(`setup.${game}`, {});
  // The server may since have been started with other options.
  const offered = server.games.find((each) => each.name === game)?.options ?? [];
  const isOffered = ([key, value]) => offered.some(({ name, choices }) => name === key && (!choices || choices.includes(value)));
  return newRecord({ game, options: Object.fromEntries(Object.entries(options).filter(isOffered)), seats });
}

/** Keeps the address bar and the recent games up to date. */
function keepUp(session, element, signal) {
  const keep = () => {
    if (!element.isConnected) return;
    const { record } = session;
    if (session.isAtEnd) record.summary = summary(session);
    keepGame(record);
    const hash = `#/play/${toLink(record, session)}`;
    // The player may just have followed a link, which the router has yet to hear of.
    if (location.hash === written && hash !== written) history.replaceState(null, "", (written = hash));
  };
  let written = location.hash;
  keep();
  session.addEventListener("position", keep);
  session.addEventListener("activity", () => session.activity || keep());
  session.addEventListener("review", () => session.review.isRunning || keep());
  addEventListener("pagehide", keep, { signal });
}

function playView(session, signal) {
  const { game } = session;
  const files = filesPanel(session, signal);
  // A loaded game's seats are all people, which is not what anybody chose for the next game.
  const usualSeats = () => (session.record.names.length ? setting(`setup.${game.name}`, {}).seats ?? [] : session.record.seats);
  const remember = () => keepSetting(`setup.${game.name}`, { options: session.record.options, seats: session.record.seats });
  const begin = async (options, seats, asking) => {
    files.dismiss();
    await session.open(newRecord({ game: game.name, options, seats }), asking);
    remember();
  };
  const setup = setupDialog(session, begin, signal);
  const newGame = () => setup.open(session.record.options, usualSeats());
  const setSeat = (player, seat) => {
    session.setSeat(player, seat);
    remember();
  };
  const [details, newButton] = [html("small"), html("button", { onclick: newGame }, "New game")];
  session.addEventListener("position", () => {
    const chosen = Object.entries(session.record.options).filter(([, value]) => value);
    details.textContent = chosen.map(([name, value]) => `${name} ${value}`).join(", ");
    newButton.classList.toggle("primary", session.isOver);
  });
  return html(
    "div",
    { class: "play" },
    tablePanel(session),
    html(
      "div",
      { class: "side" },
      html("div", { class: "heading title" }, html("h1", {}, game.title, " ", details), newButton),
      seatsPanel(session, setSeat),
      statusPanel(session),
      toolbar(session, files.share),
      files.notice,
      movesPanel(session, signal),
      thinkingPanel(session),
      files.element,
    ),
    setup.element,
  );
}
