// One game in play: its record, the position on show, and the one task that is under way.
//
// Whatever the player does calls the running task off, and `api.js` never hands on the answer to
// a request that was called off. So no answer can land in a game that has since changed.

import { Unavailable, post, sleep } from "../api.js";
import { played, redone, undone } from "./line.js";
import { Review } from "./review.js";
import { countUp, drawChance, playBot } from "./searches.js";
import { EVERYONE, chooser, isGuarded, needsHandOver, peopleIn, viewOf } from "./secrecy.js";
import { HUMAN, keepGame } from "./store.js";

export const CHANCE = -1;
const RETRY_MS = 2000;
const POSITIONS_KEPT = 200;
/** In plies. */
const MARKS_LAST = 4;

const scoresIn = ({ picture }) => picture?.players.map(({ score }) => score ?? "").join(" ").trim();

/** Fires "position" when the board must be drawn again, "review" for a verdict, and "activity" for all else. */
export class Session extends EventTarget {
  #task = new AbortController();
  #positions = new Map();
  #isMoving = false;
  /** `{kind, ...}` while the server is at work. */
  activity = null;
  problem = null;
  review = new Review(this);
  /** Which of several people has the device. Null while anybody may be looking. */
  holder = null;
  /** By player, what has been chosen so far at a turn of all at once. */
  choices = new Map();
  /** The whole line, as the viewer has seen it. */
  shown = [];

  /** `game` is the server's entry for it, and `server` has the `bots` and the `limits`. */
  constructor(game, server) {
    super();
    Object.assign(this, { game, server });
  }

  get isAtEnd() {
    return this.ply === this.record.moves.length;
  }

  get isOver() {
    return this.position.is_over || (this.isAtEnd && this.record.resigned !== null);
  }

  /** Who plays the side that is to move. Nothing at a chance node, or once the game is over. */
  get seat() {
    return this.isOver ? undefined : this.record.seats[chooser(this)];
  }

  /** Whether a person may move now. A game with secrets cannot branch, or they could try out the deck. */
  get isOpenToMove() {
    return this.seat === HUMAN && !needsHandOver(this) && (this.isAtEnd || !isGuarded(this));
  }

  get hasHuman() {
    return this.record.seats.includes(HUMAN);
  }

  get defaultBot() {
    return this.server.bots.includes("medium") ? "medium" : this.server.bots[0];
  }

  /** Whether the game has ended with a count that may take pieces off. */
  get isCounted() {
    return this.position.is_over && this.game.has_count;
  }

  get canMark() {
    return Boolean(this.count) && this.isAtEnd && this.game.has_recount;
  }

  /** Who would give up by Resign: the only person, or else the one to move. */
  get resigner() {
    const people = peopleIn(this.record);
    if (this.isOver || !this.isAtEnd || this.record.seats.length < 2) return undefined;
    return people.length === 1 ? people[0] : people.find((player) => player === chooser(this));
  }

  request(moves = this.record.moves.slice(0, this.ply), record = this.record) {
    const { game, options, position, edits, deal } = record;
    const view = deal || record.isJoint ? viewOf(this, record) : {};
    return { game, options, ...(position && { position }), moves, ...(edits?.length && { edits }), ...(deal && { deal }), ...view };
  }

  tell(what) {
    this.dispatchEvent(new Event(what));
  }

  /** Nothing changes unless the server accepts the record. It opens after `ply` moves, by default all. */
  async open(record, signal, { ply = null, isPaused = false } = {}) {
    if (this.game.is_dealt && !record.moves.length) record.deal ??= (await post("/api/deal", this.request([], record), signal)).host;
    const end = await this.positionAfter(record.moves, signal, { ...record, seats: [] });
    const known = [HUMAN, ...this.server.bots];
    record.seats = Array.from({ length: end.num_players }, (_, seat) =>
      known.includes(record.seats[seat]) ? record.seats[seat] : seat ? this.defaultBot : HUMAN,
    );
    if (!record.seats[record.resigned]) record.resigned = null;
    record.moves = [...end.moves];
    this.holder = null;
    const view = await this.#view(record.moves.slice(0, ply ?? undefined), record, signal);
    if (end.is_over || record.resigned !== null) record.summary ||= "Finished";
    this.review.stop();
    Object.assign(this, { record, thoughts: [], isPaused });
    this.#show(view, false);
  }

  /** Runs `work(signal)` in place of the running task, and again for as long as the server is away. */
  async run(work) {
    this.#task.abort();
    const { signal } = (this.#task = new AbortController());
    this.problem = null;
    this.#isMoving = false;
    while (!signal.aborted) {
      try {
        this.activity = null;
        await work(signal);
        if (!signal.aborted) this.#settle(null);
        return;
      } catch (error) {
        if (signal.aborted) return;
        this.#settle({ message: error.message, isRetried: error instanceof Unavailable, work });
        if (!this.problem.isRetried) return;
        await sleep(RETRY_MS, signal).catch(() => {});
      }
    }
  }

  #settle(problem) {
    Object.assign(this, { problem, activity: null });
    this.#isMoving &&= Boolean(problem?.isRetried);
    this.tell("activity");
  }

  close() {
    this.#task.abort();
    this.review.stop();
  }

  async positionAfter(moves, signal, record = this.record) {
    const request = this.request(moves, record);
    const key = JSON.stringify(request);
    const position = this.#positions.get(key) ?? (await post("/api/position", request, signal));
    this.#positions.set(key, position);
    if (this.#positions.size > POSITIONS_KEPT) this.#positions.delete(this.#positions.keys().next().value);
    return position;
  }

  /**
   * The position after these moves, the one `before` it, and the one that it is `comparedWith` to
   * mark the last move. A deal or a roll that leaves the board alone must not wipe those marks.
   */
  async #view(moves, record, signal) {
    let position = await this.positionAfter(moves, signal, record);
    let end = position;
    if (this.game.has_secrets && moves.length < record.moves.length) end = await this.positionAfter(record.moves, signal, record);
    // Either of these changes what is asked for.
    const facts = { isFinished: this.game.has_secrets && end.is_over, isJoint: record.isJoint || position.turn === EVERYONE };
    if (Object.entries(facts).some(([key, fact]) => fact !== Boolean(record[key]))) {
      Object.assign(record, facts);
      position = await this.positionAfter(moves, signal, record);
    }
    const earlier = (plies) => (plies > moves.length ? null : this.positionAfter(moves.slice(0, -plies), signal, record));
    const cellsOf = ({ picture }) => JSON.stringify(picture?.cells);
    const isIdle = (each) => each?.turn === CHANCE && each.picture && cellsOf(each) === cellsOf(position);
    const before = await earlier(1);
    let comparedWith = before;
    for (let plies = 2; plies <= MARKS_LAST && isIdle(comparedWith); plies++) comparedWith = await earlier(plies);
    const scored = scoresIn(position) ? await this.#scored(position, earlier) : [];
    signal?.throwIfAborted();
    return { position, before, comparedWith, scored, shown: this.game.has_secrets ? end.shown : null };
  }

  /** The note on each player's latest move, if that move scored. A quick answer must not wipe it. */
  async #scored(position, earlier) {
    const [notes, movers] = [[], new Set()];
    for (let plies = 1, after = position; plies <= MARKS_LAST * position.num_players; plies++) {
      const before = await earlier(plies);
      if (!before || movers.has(before.turn)) break;
      if (before.turn !== CHANCE) movers.add(before.turn);
      if (scoresIn(before) !== scoresIn(after) && after.picture?.note) notes.unshift(after.picture.note);
      after = before;
    }
    return notes;
  }

  #show({ position, before, comparedWith, scored, shown }, isAnimated, choices = new Map()) {
    Object.assign(this, { choices, shown: this.game.has_secrets ? shown : this.record.moves });
    Object.assign(this, { position, before, comparedWith, scored, ply: position.moves.length });
    this.isAnimated = isAnimated && comparedWith === before;
    Object.assign(this, { count: null, hint: null, activity: null, problem: null });
    this.tell("position");
    this.resume();
  }

  /** Goes on with whatever needs no person: a bot's move, chance, or the count. */
  resume() {
    this.wanted = this.ply;
    this.run(async (signal) => {
      if (this.isCounted && !this.count) await countUp(this, signal);
      else if (this.isOver || !this.isAtEnd || this.isPaused) return;
      else if (this.position.turn === CHANCE) await drawChance(this, signal);
      else if (this.seat !== HUMAN) await playBot(this, signal);
    });
  }

  /** Draws the position on show again, for whoever is now looking. */
  async #look(holder, signal) {
    this.holder = holder;
    this.thoughts = [];
    this.#show(await this.#view(this.record.moves.slice(0, this.ply), this.record, signal), false, this.choices);
  }

  takeDevice() {
    const player = chooser(this);
    this.run((signal) => this.#look(player, signal));
  }

  /** A move, or one player's part of it. The device is then nobody's, unless it is its holder's turn again. */
  async choose(move, signal, isAnimated) {
    const isShared = this.holder !== null;
    if (this.position.turn === EVERYONE) {
      const choices = new Map(this.choices).set(chooser(this), move);
      if (choices.size < this.record.seats.length) {
        this.choices = choices;
        return this.#look(null, signal);
      }
      move = this.record.seats.map((_, player) => choices.get(player)).join("/");
    }
    if (isShared) {
      const after = await this.positionAfter([...this.record.moves.slice(0, this.ply), move], signal);
      if (after.turn !== this.holder) Object.assign(this, { holder: null, thoughts: [] });
    }
    return this.commit(move, signal, isAnimated);
  }

  /** A move from an earlier position starts a new game, and the old one stays among the recent games. */
  async commit(move, signal, isAnimated = true) {
    const { ply } = this;
    const line = played(this.record, ply, move).next;
    const view = await this.#view(line.moves.slice(0, ply + 1), line, signal);
    // Once more, since the server may write a typed move in another way.
    const { next, left } = played(this.record, ply, view.position.moves[ply]);
    if (left) keepGame(left);
    Object.assign(next, { isFinished: line.isFinished, isJoint: line.isJoint });
    if (next !== this.record) this.thoughts.splice(ply + 1);
    next.isBegun ||= view.before.turn !== CHANCE;
    this.record = next;
    this.#show(view, isAnimated);
  }

  /** A second click, made before the server has answered, must not replace the first. */
  play(move, isAnimated) {
    if (this.#isMoving) return;
    this.isPaused = false;
    this.run((signal) => this.choose(move, signal, isAnimated));
    this.#isMoving = true;
  }

  goTo(ply) {
    this.wanted = Math.max(0, Math.min(ply, this.record.moves.length));
    const moves = this.record.moves.slice(0, this.wanted);
    const isStep = this.wanted === this.ply + 1;
    this.run(async (signal) => this.#show(await this.#view(moves, this.record, signal), isStep));
  }

  /** From the position on show, back to where a person last chose. With no person, back one move, and pause. */
  undo() {
    this.run(async (signal) => {
      const { record } = this;
      const hasGivenUp = this.isAtEnd && record.seats[record.resigned] === HUMAN;
      for (let ply = hasGivenUp ? this.ply : this.ply - 1; ply >= 0; ply--) {
        const view = await this.#view(record.moves.slice(0, ply), record, signal);
        const { turn } = view.position;
        if (!hasGivenUp && (turn === CHANCE || (this.hasHuman && turn !== EVERYONE && record.seats[turn] !== HUMAN))) continue;
        Object.assign(this, { record: undone(record, ply, this.ply), isPaused: !this.hasHuman });
        return this.#show(view, false);
      }
      this.resume();
    });
  }

  redo() {
    this.run(async (signal) => {
      const record = redone(this.record);
      const view = await this.#view(record.moves.slice(0, this.record.undone.at(-1).shown), record, signal);
      this.record = record;
      this.#show(view, false);
    });
  }

  setPaused(isPaused) {
    this.isPaused = isPaused;
    if (!isPaused && !this.isAtEnd) this.goTo(Infinity);
    else this.resume();
  }

  /** One who changes sides has no seat for a moment, and a bot must not move for them meanwhile. */
  setSeat(player, seat) {
    const hadHuman = this.hasHuman;
    this.record.seats[player] = seat;
    if (hadHuman !== this.hasHuman) this.isPaused = hadHuman;
    if (player === this.record.resigned) this.record.resigned = null;
    this.#redraw();
  }

  /** As with a move, a second click must not replace the first. */
  markDead(cell) {
    if (this.#isMoving) return;
    this.run((signal) => countUp(this, signal, cell));
    this.#isMoving = true;
  }

  resign(player) {
    Object.assign(this.record, { resigned: player, undone: [] });
    this.#redraw();
  }

  /** After a change that may alter who sees what. */
  #redraw() {
    if (this.record.deal || this.record.isJoint) this.run((signal) => this.#look(null, signal));
    else this.#show(this, false);
  }
}
