// One game in play: its record, the position on show, and the one task that is under way.
//
// Whatever the player does calls the running task off, and `api.js` never hands on the answer to
// a request that was called off. So no answer can land in a game that has since changed.

import { Unavailable, post, sleep } from "../api.js";
import { countStones, drawChance, playBot } from "./searches.js";
import { HUMAN, newId } from "./store.js";

export const CHANCE = -1;
const RETRY_MS = 2000;
const POSITIONS_KEPT = 200;
/** In plies. */
const MARKS_LAST = 4;

const editsUntil = ({ edits = [] }, ply) => edits.filter((edit) => edit.ply <= ply);

/** Fires "position" when the board must be drawn again, and "activity" for all else. */
export class Session extends EventTarget {
  #task = new AbortController();
  #positions = new Map();
  #isMoving = false;
  /** `{kind, ...}` while the server is at work. */
  activity = null;
  problem = null;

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
    return this.isOver ? undefined : this.record.seats[this.position.turn];
  }

  get hasHuman() {
    return this.record.seats.includes(HUMAN);
  }

  request(moves = this.record.moves.slice(0, this.ply), { game, options, position, edits } = this.record) {
    return { game, options, ...(position && { position }), moves, ...(edits?.length && { edits }) };
  }

  tell(what) {
    this.dispatchEvent(new Event(what));
  }

  /** Nothing changes unless the server accepts the record. */
  async open(record, signal) {
    const view = await this.#view(record.moves, record, signal);
    const { position } = view;
    const level = this.server.bots.includes("medium") ? "medium" : this.server.bots[0];
    const known = [HUMAN, ...this.server.bots];
    record.seats = Array.from({ length: position.num_players }, (_, seat) =>
      known.includes(record.seats[seat]) ? record.seats[seat] : seat ? level : HUMAN,
    );
    if (!record.seats[record.resigned]) record.resigned = null;
    record.moves = [...position.moves];
    Object.assign(this, { record, thoughts: [], isPaused: false });
    this.#show(view, false);
  }

  start(record) {
    this.run((signal) => this.open(record, signal));
  }

  /** Runs `work(signal)` in place of the running task, and again for as long as the server is away. */
  async run(work) {
    this.close();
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
    const position = await this.positionAfter(moves, signal, record);
    const earlier = (plies) => (plies > moves.length ? null : this.positionAfter(moves.slice(0, -plies), signal, record));
    const cellsOf = ({ picture }) => JSON.stringify(picture?.cells);
    const isIdle = (each) => each?.turn === CHANCE && each.picture && cellsOf(each) === cellsOf(position);
    const before = await earlier(1);
    let comparedWith = before;
    for (let plies = 2; plies <= MARKS_LAST && isIdle(comparedWith); plies++) comparedWith = await earlier(plies);
    signal?.throwIfAborted();
    return { position, before, comparedWith };
  }

  #show({ position, before, comparedWith }, isAnimated) {
    Object.assign(this, { position, before, comparedWith, ply: position.moves.length });
    this.isAnimated = isAnimated && comparedWith === before;
    Object.assign(this, { count: null, hint: null, activity: null, problem: null });
    this.tell("position");
    this.resume();
  }

  /** Goes on with whatever needs no person: a bot's move, chance, or the count. */
  resume() {
    this.wanted = this.ply;
    this.run(async (signal) => {
      if (this.position.is_over && this.game.has_count && !this.count) await countStones(this, signal);
      else if (this.isOver || !this.isAtEnd || this.isPaused) return;
      else if (this.position.turn === CHANCE) await drawChance(this, signal);
      else if (this.seat !== HUMAN) await playBot(this, signal);
    });
  }

  /** A move from an earlier position starts a new line, and the old one stays among the recent games. */
  async commit(move, signal, isAnimated = true) {
    const { ply, record } = this;
    // What a record does after a move does not follow another move.
    const line = move === record.moves[ply] ? record : { ...record, edits: editsUntil(record, ply) };
    const view = await this.#view([...record.moves.slice(0, ply), move], line, signal);
    const { position, before } = view;
    if (position.moves[ply] !== record.moves[ply]) {
      if (!this.isAtEnd) record.id = newId();
      this.#cut(ply);
      record.moves.push(position.moves[ply]);
      record.isBegun ||= before.turn !== CHANCE;
    }
    this.#show(view, isAnimated);
  }

  /** A second click, made before the server has answered, must not replace the first. */
  play(move, isAnimated) {
    if (this.#isMoving) return;
    this.isPaused = false;
    this.run((signal) => this.commit(move, signal, isAnimated));
    this.#isMoving = true;
  }

  #cut(ply) {
    const { record } = this;
    Object.assign(record, { moves: record.moves.slice(0, ply), edits: editsUntil(record, ply), resigned: null });
    for (const byPly of [record.values, this.thoughts]) byPly.splice(ply + 1);
  }

  goTo(ply) {
    this.wanted = Math.max(0, Math.min(ply, this.record.moves.length));
    const moves = this.record.moves.slice(0, this.wanted);
    const isStep = this.wanted === this.ply + 1;
    this.run(async (signal) => this.#show(await this.#view(moves, this.record, signal), isStep));
  }

  /** Back to where a person last chose. With no person at the board, back one move, and pause. */
  undo() {
    this.run(async (signal) => {
      const { record } = this;
      for (let ply = record.moves.length - 1; ply >= 0; ply--) {
        const view = await this.#view(record.moves.slice(0, ply), record, signal);
        const { turn } = view.position;
        if (turn === CHANCE || (this.hasHuman && record.seats[turn] !== HUMAN)) continue;
        this.#cut(ply);
        this.isPaused = !this.hasHuman;
        return this.#show(view, false);
      }
      this.resume();
    });
  }

  setPaused(isPaused) {
    this.isPaused = isPaused;
    if (!isPaused && !this.isAtEnd) this.goTo(Infinity);
    else this.resume();
  }

  setSeat(player, seat) {
    this.record.seats[player] = seat;
    if (player === this.record.resigned) this.record.resigned = null;
    this.#show(this, false);
  }

  resign() {
    this.record.resigned = this.position.turn;
    this.#show(this, false);
  }
}
