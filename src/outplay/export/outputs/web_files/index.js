// A game's rules and its bots, exported by outplay. index.d.ts describes each call.

import about from "./about.js";
import { Instance } from "./instance.js";
import { known, playerOf, searchOptions, seedOf, whole } from "./options.js";
import { compile, workerStarter } from "./platform.js";
import { Thinker } from "./thinker.js";

export const CHANCE = about.chance;
export const EVERYONE = about.everyone;

const MEGABYTE = 2 ** 20;
const MOST_MEGABYTES = 1900;

class Game {
  #instance;
  #thinker;
  #position;

  constructor(instance, thinker, position) {
    this.#instance = instance;
    this.#thinker = thinker;
    this.#position = position;
  }

  get turn() {
    return this.#instance.integer(this.#position, "turn");
  }

  isOver() {
    return this.#instance.integer(this.#position, "is_over") !== 0;
  }

  payoff(player) {
    return this.#instance.float(this.#position, "payoff", playerOf(player));
  }

  moves(player) {
    if (player === undefined) return this.#instance.json(this.#position, "moves");
    return this.#instance.json(this.#position, "moves_of", playerOf(player));
  }

  labels(player = 0) {
    return this.#instance.json(this.#position, "labels", playerOf(player));
  }

  play(move) {
    this.#position = this.#instance.give(this.#position, "play", move, "ILLEGAL_MOVE");
  }

  copy() {
    return new Game(this.#instance, this.#thinker, this.#position);
  }

  fields() {
    return this.#instance.json(this.#position, "fields");
  }

  toJSON() {
    return this.fields();
  }

  picture(viewer) {
    return this.#drawing("picture", "view_picture", viewer);
  }

  text(viewer) {
    return this.#drawing("text", "view", viewer);
  }

  #drawing(whole, view, viewer) {
    const own = viewer === undefined ? null : this.#instance.json(this.#position, view, playerOf(viewer));
    return own ?? this.#instance.json(this.#position, whole, 0);
  }

  scrambled(viewer, options = {}) {
    const position = this.#instance.scrambled(this.#position, playerOf(viewer), seedOf(known(options, ["seed"]).seed));
    return new Game(this.#instance, this.#thinker, position);
  }

  perft(depth) {
    return this.#instance.integer(this.#position, "perft", whole("depth", depth, 0, about.maxDepth));
  }

  async search(given = {}) {
    const [position, options] = [this.#position, searchOptions(given, this.turn)];
    const guess = () => this.#instance.search(position, { bot: "random", seed: options.seed, player: options.player });
    return this.#thinker.search(position, options, guess);
  }
}

export async function load(given = {}) {
  const { wasm, memoryMb } = known(given, ["wasm", "memoryMb"]);
  const least = Math.ceil(about.searchMemory / MEGABYTE);
  const size = memoryMb === undefined ? about.usualMemory : MEGABYTE * whole("memoryMb", memoryMb, least, MOST_MEGABYTES);
  const [module, startWorker] = await Promise.all([compile(wasm), workerStarter()]);
  const instance = await Instance.create(module, about.leastMemory);
  const thinker = new Thinker(startWorker, module, size);
  const start = (options) => instance.newGame(seedOf(known(options, ["seed"]).seed));
  return {
    name: about.name,
    numPlayers: about.numPlayers,
    levels: [...about.levels],
    bots: [...about.bots],
    newGame: (options = {}) => new Game(instance, thinker, start(options)),
    fromFields: (fields, options = {}) =>
      new Game(instance, thinker, instance.give(start(options), "from_fields", fields, "BAD_FIELDS")),
    close: () => thinker.close(),
  };
}
