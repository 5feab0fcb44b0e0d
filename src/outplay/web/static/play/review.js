// Graph every move: the server judges each move as `outplay analyse` does, while the game stays free to be walked.

import { patiently, post } from "../api.js";

export class Review {
  #task = null;
  /** Why it is held up, or why it stopped. */
  problem = "";

  constructor(session) {
    this.session = session;
  }

  get isRunning() {
    return this.#task !== null;
  }

  /** `[ply, verdict]` for each move that has been judged, from ply 1. */
  get verdicts() {
    const { verdicts, moves } = this.session.record;
    return [...verdicts.slice(0, moves.length + 1).entries()].filter(([, verdict]) => verdict);
  }

  /** The plies of the marked moves, the worst first. */
  get worst() {
    const isBlunder = ({ mark }) => mark === "blunder";
    const marked = this.verdicts.filter(([, { mark }]) => mark);
    return marked.sort(([, a], [, b]) => isBlunder(b) - isBlunder(a) || b.loss - a.loss).map(([ply]) => ply);
  }

  async start() {
    this.stop();
    const { signal } = (this.#task = new AbortController());
    const { session } = this;
    const unjudged = () => session.record.moves.findIndex((_, at) => !session.record.verdicts[at + 1]) + 1;
    try {
      for (let ply = unjudged(); ply; ply = unjudged()) {
        this.#report("");
        const moves = session.record.moves.slice(0, ply);
        const ask = () => post("/api/judge", session.request(moves), signal);
        const { mark, loss, better, before, after } = await patiently(ask, signal, ({ message }) => this.#report(message));
        const isSameLine = moves.every((move, at) => move === session.record.moves[at]);
        if (isSameLine) session.record.verdicts[ply] = { mark, loss, better, before, after };
      }
      this.stop();
    } catch (error) {
      if (!signal.aborted) this.stop(error.message);
    }
  }

  stop(problem = "") {
    this.#task?.abort();
    this.#task = null;
    this.#report(problem);
  }

  #report(problem) {
    this.problem = problem;
    if (this.session.position) this.session.tell("review");
  }
}
