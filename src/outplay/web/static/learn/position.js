// In a game, the board at the node where the search is.

import { patiently, post } from "../api.js";
import { thumbnail } from "../board/board.js";
import { fill, html } from "../dom.js";

/** Where the side column falls below the lesson, as in learn.css. */
const NARROW = matchMedia("(max-width: 900px)");

export class PositionView {
  #asking = new AbortController();
  #shown = "";
  #figure = html("figure", { class: "position", hidden: true });
  /** The board's places: in the side column, or on a narrow screen within the lesson. */
  aside = html("div", { class: "board-aside card" });
  inset = html("div", { class: "board-inset" });

  constructor(session) {
    const place = () => (NARROW.matches ? this.inset : this.aside).append(this.#figure);
    NARROW.addEventListener("change", place, { signal: session.signal });
    session.signal.addEventListener("abort", () => this.#asking.abort());
    place();
  }

  /** The first argument is the request that was searched. */
  async show({ game, options, moves }, scene, node) {
    const figure = this.#figure;
    figure.hidden = !game;
    if (!game) return;
    const labels = scene.pathTo(node).slice(1).map((id) => scene.nodes[id].label);
    const body = { game, options, moves: [...moves, ...labels.filter((label) => label !== "stand-pat")] };
    if (JSON.stringify(body) === this.#shown) return;
    this.#shown = JSON.stringify(body);
    this.#asking.abort();
    const { signal } = (this.#asking = new AbortController());
    const caption = html("figcaption", {}, `The position at ${scene.nodes[node].name}`);
    const report = (error) => fill(figure, caption, html("p", { class: "muted" }, error.message));
    try {
      const { picture, text } = await patiently(() => post("/api/position", body, signal), signal, report);
      fill(figure, caption, picture && thumbnail(picture), html("pre", { class: picture && "unseen" }, text));
    } catch (error) {
      if (!signal.aborted) report(error);
    }
  }
}
