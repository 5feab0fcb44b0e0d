// What a new game asks: who plays which side, and options such as the size of a Go board.

import { patiently } from "../api.js";
import { fill, html } from "../dom.js";
import { HUMAN } from "./store.js";
import { capital, playerName, seatName } from "./words.js";

const LISTED = 20;
const [EVERY_SIDE, NO_SIDE] = ["every", "none"];

/** `start(options, seats, signal)` may fail, since the server refuses some pairs of options. */
export function setupDialog(session, start, leaving) {
  const { game, server } = session;
  let asking = new AbortController();
  const dialog = html("dialog", { class: "setup", "aria-label": "New game", onclose: () => dialog.open || asking.abort() });
  leaving.addEventListener("abort", () => asking.abort());

  /** `usual` are the seats of the last game, which it offers again. */
  function open(current, usual) {
    const fields = game.options.map((option) => field(option, current[option.name] ?? option.default));
    const options = () => Object.fromEntries(fields.map(({ name, value }) => [name, JSON.parse(value)]));
    const usualBot = usual.find((seat) => server.bots.includes(seat)) ?? session.defaultBot;
    const bot = html("select", {}, server.bots.map((name) => html("option", { value: name, selected: name === usualBot }, seatName(name))));
    const side = html("select", { onchange: () => (bot.disabled = side.value === EVERY_SIDE) });
    const problem = html("p", { class: "error", role: "alert" });

    function offerSides(position, wanted) {
      const players = Array.from({ length: position.num_players }, (_, player) => [player, playerName(position, player)]);
      const groups = [players.length > 1 && [EVERY_SIDE, players.length === 2 ? "Both sides" : "Every side"], [NO_SIDE, "No side"]];
      const choices = [...players, ...groups.filter(Boolean)];
      fill(side, choices.map(([value, label]) => html("option", { value, selected: String(value) === wanted }, label)));
      bot.disabled = side.value === EVERY_SIDE;
    }

    function seats(count) {
      if (side.value === sideIn(usual) && bot.value === usualBot && count === usual.length) return [...usual];
      return Array.from({ length: count }, (_, player) => ([EVERY_SIDE, String(player)].includes(side.value) ? HUMAN : bot.value));
    }

    /** The options may change the number of players, which only the server knows. */
    async function withStart(use) {
      asking.abort();
      const { signal } = (asking = new AbortController());
      const attempt = async () => use(await session.positionAfter([], signal, { game: game.name, options: options() }), signal);
      try {
        await patiently(attempt, signal, ({ message }) => (problem.textContent = message));
        problem.textContent = "";
      } catch (error) {
        if (!signal.aborted) problem.textContent = error.message;
      }
    }

    const onchange = ({ target }) => fields.includes(target) && target.validity.valid && withStart((first) => offerSides(first, side.value));
    const onsubmit = (event) => {
      event.preventDefault();
      withStart(async (first, signal) => {
        offerSides(first, side.value);
        await start(options(), seats(first.num_players), signal);
        dialog.close();
      });
    };
    offerSides(session.position, sideIn(usual));
    const labels = [...fields.map((input) => [capital(input.name.replaceAll("_", " ")), input]), ["You play", side], ["Opponent", bot]];
    const cancel = html("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
    const buttons = html("div", { class: "row" }, cancel, html("button", { class: "primary", autofocus: true }, "Start"));
    const rows = labels.map((parts) => html("label", {}, parts));
    fill(dialog, html("form", { onsubmit, onchange }, html("h2", {}, "New game"), rows, problem, buttons)).showModal();
  }

  return { element: dialog, open };
}

function sideIn(seats) {
  if (seats.length > 1 && seats.every((seat) => seat === HUMAN)) return EVERY_SIDE;
  return seats.length && !seats.includes(HUMAN) ? NO_SIDE : String(Math.max(seats.indexOf(HUMAN), 0));
}

/** Its value is JSON. */
function field({ name, min, max, step, choices }, value) {
  const length = (max - min) / step + 1;
  if (!choices && length > LISTED) {
    const input = html("input", { type: "number", name, min, max, step, value, required: true });
    input.addEventListener("change", () => input.validity.valid && (input.value = input.valueAsNumber)); // ".5" is no JSON
    return input;
  }
  const listed = choices ?? Array.from({ length }, (_, at) => min + at * step);
  return html("select", { name }, listed.map((choice) => html("option", { value: JSON.stringify(choice), selected: choice === value }, String(choice))));
}
