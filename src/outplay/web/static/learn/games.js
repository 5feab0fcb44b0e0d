// The choice of one of the server's games, at a position that is small enough for the lesson.

import { Unavailable, get, patiently, post } from "../api.js";
import { fill, html } from "../dom.js";
import { PLAIN_TEXT, follow, labelled, options, row } from "./fields.js";
import { numberIn } from "./numbers.js";

const FIRST_OPTIONS = { go: "size=5" };

/** The part of a request that names the game. What is no number goes as text, for the server to refuse. */
export function gameOf({ game, options: written }) {
  const valueOf = (text) => (Number.isFinite(numberIn(text)) ? numberIn(text) : text);
  const chosen = [...new URLSearchParams(written)].filter(([, text]) => text.trim());
  return { game, options: Object.fromEntries(chosen.map(([name, text]) => [name, valueOf(text)])) };
}

/** `suits(start)` says whether the lesson can take a game, from what /api/explain/start says of it. */
export function gameChoice(session, suits) {
  const offered = new Map();
  let suggested = {};
  const select = html("select", { name: "game", onchange: () => choose(select.value) }, options({ "": "A tree that you type" }));
  const gameOptions = row();

  function choose(game) {
    const { start, chosen = "" } = offered.get(game) ?? {};
    suggested = inputFor(start);
    session.change({ game, options: chosen, ...suggested, step: "0" });
  }

  /** Another size or number of players may need another depth or deal, unless the user has typed one. */
  async function setOptions(written) {
    session.change({ options: written }, { isTyping: true });
    const { game } = session.input;
    const start = await startOf({ game, options: written }, session.signal).catch(() => null);
    const isUntouched = Object.entries({ ...suggested, game, options: written }).every(([key, text]) => session.input[key] === text);
    if (start && isUntouched) session.change((suggested = inputFor(start)), { isTyping: true });
  }

  function showOptions() {
    const listed = offered.get(session.input.game)?.options ?? [];
    fill(gameOptions, listed.map((option) => optionField(session, option, setOptions))).hidden = !listed.length;
  }

  async function list() {
    const { games } = await patiently(() => get("/api/games", session.signal), session.signal);
    for (const game of games) {
      const chosen = Object.hasOwn(FIRST_OPTIONS, game.name) ? FIRST_OPTIONS[game.name] : "";
      const start = await startOf({ game: game.name, options: chosen }, session.signal);
      if (!(start && suits(start)) && game.name !== session.input.game) continue;
      offered.set(game.name, { ...game, start, chosen });
      select.append(html("option", { value: game.name }, game.title));
      select.value = session.input.game;
      if (game.name === session.input.game) showOptions();
    }
    select.removeAttribute("aria-busy");
  }

  follow(session, "game", select);
  session.onChange((_, changes) => "game" in changes && showOptions());
  showOptions();
  select.setAttribute("aria-busy", true);
  list().catch(() => {}); // The user has left, or the lesson's own request reports the same trouble.
  return [labelled("Search", select), gameOptions];
}

const inputFor = (start) => ({ moves: start?.moves.join(" ") ?? "", depth: String(start?.depth ?? "") });

/** Null for a game that the server refuses. */
function startOf(input, signal) {
  const refused = (error) => (error instanceof Unavailable || signal.aborted ? Promise.reject(error) : null);
  return patiently(() => post("/api/explain/start", gameOf(input), signal).catch(refused), signal);
}

function optionField(session, option, setOptions) {
  const chosen = () => new URLSearchParams(session.input.options);
  const oninput = ({ target }) => {
    const all = chosen();
    all.set(option.name, target.value);
    setOptions(all.toString());
  };
  const attributes = { name: option.name, placeholder: option.default, value: chosen().get(option.name), oninput };
  return labelled(option.name[0].toUpperCase() + option.name.slice(1), html("input", { ...PLAIN_TEXT, ...attributes }));
}
