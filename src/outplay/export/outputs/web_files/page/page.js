// Plays the game: people and levels in any seats, with no server.

import exported from "../about.js";
import { CHANCE, EVERYONE, load } from "../index.js";
import { pieceIcon } from "./board/pieces.js";
import { fill, html } from "./dom.js";
import { moveText } from "./fields.js";
import { sightOf } from "./sight.js";
import { Table } from "./table.js";

const PERSON = "person";
/** In milliseconds, so that a bot's move or a roll can be followed. */
const PAUSE = 250;
const HAS_SECRETS = exported.hidden.length > 0;

class Page {
  status = html("p", { class: "status", role: "status" });
  note = html("p", { class: "muted" });
  error = html("p", { class: "error", role: "alert" });
  table = new Table((move) => this.onChoice?.(move));
  undo = html("button", { onclick: () => this.takeBack() }, "Undo");
  stop = new AbortController();

  constructor(rules, root) {
    this.rules = rules;
    this.seats = Array.from({ length: rules.numPlayers }, (_, seat) => this.seatAt(seat));
    const restart = html("button", { class: "primary", onclick: () => this.restart() }, "New game");
    const seats = html("div", { class: "seats" }, this.seats.map(({ element }) => element));
    fill(root, this.status, this.error, this.table.elements, this.note, seats, html("div", { class: "actions" }, restart, this.undo));
    this.restart();
  }

  seatAt(seat) {
    const options = [PERSON, ...this.rules.levels].map((name) => html("option", {}, name));
    const select = html("select", { "aria-label": `Player ${seat + 1}`, onchange: () => this.goOn() }, options);
    select.value = seat ? "medium" : PERSON;
    const about = html("span");
    return { select, about, element: html("div", { class: "card seat" }, about, select) };
  }

  isPerson(seat) {
    return this.seats[seat].select.value === PERSON;
  }

  people() {
    return this.seats.map((_, seat) => seat).filter((seat) => this.isPerson(seat));
  }

  restart() {
    this.holder = null;
    /** Each has a game, and the move and the words that led to it. */
    this.steps = [{ game: this.rules.newGame() }];
    this.goOn();
  }

  takeBack() {
    const last = this.steps.findLastIndex((step) => step.isPersons);
    if (last > 0) this.steps.length = last;
    this.goOn();
  }

  /** Drops whatever was being waited for, and plays on from the last step. */
  async goOn() {
    this.stop.abort();
    const { signal } = (this.stop = new AbortController());
    this.error.textContent = "";
    try {
      while (!this.steps.at(-1).game.isOver()) {
        const step = await this.nextStep(this.steps.at(-1).game, signal);
        if (signal.aborted) return;
        this.steps.push(step);
      }
      this.draw();
    } catch (error) {
      if (!signal.aborted) this.error.textContent = error.message;
    }
  }

  async nextStep(before, signal) {
    const { turn } = before;
    const seats = turn === EVERYONE ? this.seats.map((_, seat) => seat) : [turn];
    const [moves, words] = [[], []];
    for (const seat of seats) {
      const move = await this.choice(before, seat, signal);
      if (signal.aborted) return null;
      const player = Math.max(seat, 0);
      const at = before.moves(player).findIndex((each) => JSON.stringify(each) === JSON.stringify(move));
      moves.push(move);
      words.push(`${this.nameOf(seat)}: ${before.labels(player)?.[at] ?? moveText(move)}.`);
    }
    const [game, move] = [before.copy(), turn === EVERYONE ? moves : moves[0]];
    game.play(move);
    const isPersons = seats.some((seat) => seat !== CHANCE && this.isPerson(seat));
    const isSecret = turn === CHANCE ? HAS_SECRETS : exported.hidesMoves;
    return { game, move, isPersons, words: isSecret ? "" : words.join(" "), before: this.table.picture };
  }

  async choice(game, seat, signal) {
    const isPerson = seat !== CHANCE && this.isPerson(seat);
    if (isPerson && HAS_SECRETS && this.people().length > 1 && this.holder !== seat) {
      this.draw(seat);
      await this.table.ask(`Pass the device to ${this.nameOf(seat)}, and press`);
    }
    if (isPerson) this.holder = seat;
    this.draw(seat, isPerson);
    if (isPerson) return new Promise((resolve) => (this.onChoice = resolve));
    const who = seat === CHANCE ? { bot: "random" } : { level: this.seats[seat].select.value, player: seat };
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE));
    const [{ move }] = await Promise.all([game.search({ ...who, signal }), pause]);
    return move;
  }

  nameOf(seat) {
    return seat === CHANCE ? "Chance" : (this.table.picture?.players[seat]?.name ?? `Player ${seat + 1}`);
  }

  /** With no seat, the game is over. */
  draw(seat, isPerson = false) {
    const { game, move, before } = this.steps.at(-1);
    const moves = seat === undefined || seat === CHANCE || (HAS_SECRETS && !isPerson) ? [] : game.moves(seat);
    const people = this.people();
    const viewer = isPerson ? seat : people.length === 1 ? people[0] : null;
    const { picture, text } = sightOf(game, viewer, moves);
    const offered = isPerson ? { moves, labels: game.labels(seat) } : { moves: [] };
    this.table.show({ game, viewer, picture, text, before, move, ...offered });
    this.seats.forEach(({ about, element }, each) => {
      const { piece, score, hand = [] } = picture?.players[each] ?? {};
      fill(about, piece && pieceIcon(piece), ` ${this.nameOf(each)} `, score !== undefined && html("b", {}, `${score} `), hand.map(pieceIcon));
      element.classList.toggle("mover", each === seat);
    });
    const recent = this.steps.slice(-this.seats.length).map((step) => step.words);
    this.note.textContent = picture?.note || recent.filter(Boolean).join(" ");
    this.status.textContent = seat === undefined ? this.verdict(game) : `${this.nameOf(seat)} to move.`;
    this.undo.disabled = HAS_SECRETS || !this.steps.some((step) => step.isPersons);
  }

  verdict(game) {
    const payoffs = this.seats.map((_, seat) => game.payoff(seat));
    if (payoffs.length === 1) return `Game over, with a payoff of ${payoffs[0]}.`;
    const winners = payoffs.flatMap((payoff, seat) => (payoff === Math.max(...payoffs) ? [this.nameOf(seat)] : []));
    if (winners.length === payoffs.length) return "Game over: a draw.";
    return `Game over: ${winners.join(" and ")} ${winners.length > 1 ? "win" : "wins"}.`;
  }
}

const root = document.getElementById("game");
load().then(
  (rules) => new Page(rules, root),
  (error) => fill(root, html("p", { class: "error", role: "alert" }, error.message)),
);
