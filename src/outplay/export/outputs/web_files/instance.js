// One instance of the WebAssembly module. It holds one game at a time, and talks JSON.

import about from "./about.js";

const PAGE = 65536;
// Where the arguments lie, from the first free address.
const [ANSWER, OPTIONS, NAME, INPUT] = [0, 128, 256, 320];
const OWN = INPUT + about.textRoom;
const CODES = [null, "ILLEGAL_MOVE", "BAD_FIELDS", "BAD_ARGUMENT", "GAME_OVER", "RULES_FAILED", "LIMIT", "UNSUPPORTED"];

// The C library's mathematics, where `Math` has another name or meaning.
const LIBRARY = {
  exp2: (x) => 2 ** x,
  exp10: (x) => 10 ** x,
  ldexp: (x, power) => x * 2 ** power,
  fmod: (x, y) => x % y,
  fmin: (x, y) => (x < y || Number.isNaN(y) ? x : y),
  fmax: (x, y) => (x > y || Number.isNaN(y) ? x : y),
  pow: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
  round: (x) => Math.sign(x) * Math.round(Math.abs(x)),
};

export function failure(code, message) {
  return Object.assign(new Error(message), { code });
}

/** What JSON cannot carry is written as the rules' own side writes it. */
function portable(_, value) {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return value > 0 ? "inf" : value < 0 ? "-inf" : "nan";
  return value instanceof Map || value instanceof Set || ArrayBuffer.isView(value) ? [...value] : value;
}

const numberOf = (value) => (typeof value === "number" ? value : value === "inf" ? Infinity : -Infinity);

export function resultOf(text) {
  const result = JSON.parse(text);
  for (const each of [result, ...result.candidates]) each.value = numberOf(each.value);
  for (const each of result.candidates) each.probability ??= null;
  return { ...result, bounds: result.bounds?.map(numberOf) ?? null };
}

export class Instance {
  #decoder = new TextDecoder();
  #encoder = new TextEncoder();

  /** `size` is the game's memory, in bytes. `onReport` gets the text of a search's result so far. */
  static async create(module, size, onReport) {
    const instance = new Instance();
    const env = {
      host_now: () => performance.now(),
      host_report: (at, length) => onReport?.(instance.#decoder.decode(instance.bytes.subarray(at, at + length))),
    };
    for (const { name } of WebAssembly.Module.imports(module)) env[name] ??= LIBRARY[name] ?? Math[name];
    // On a page's own thread, Chromium refuses `new WebAssembly.Instance` for a large module.
    const { exports } = await WebAssembly.instantiate(module, { env });
    try {
      exports.memory.grow(Math.ceil((OWN + size) / PAGE));
    } catch {
      throw failure("LIMIT", `This device cannot reserve ${Math.ceil(size / 2 ** 20)} MB. Lower memoryMb.`);
    }
    const { buffer } = exports.memory;
    Object.assign(instance, { exports, size, bytes: new Uint8Array(buffer), view: new DataView(buffer) });
    instance.#start();
    return instance;
  }

  #start() {
    const { exports } = this;
    exports.stack.value = about.free;
    this.game = exports.open(about.free + OWN, this.size);
    exports.saved(this.game, about.free + ANSWER);
    this.saved = this.#address(ANSWER);
    this.held = null;
  }

  #address(place) {
    return this.view.getUint32(about.free + place, true);
  }

  #text(at) {
    return this.#decoder.decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
  }

  #put(text, place, room) {
    const at = about.free + place;
    const { read, written } = this.#encoder.encodeInto(text, this.bytes.subarray(at, at + room - 1));
    this.bytes[at + written] = 0;
    return read === text.length;
  }

  #ask(position, name, ...values) {
    if (position !== this.held) this.bytes.set(position, this.saved);
    this.held = position;
    let status;
    try {
      status = this.exports[name](this.game, ...values);
    } catch (error) {
      // Its stack may be in any state. The positions are kept outside it.
      this.#start();
      throw failure("LIMIT", `The rules of ${about.name} could not go on: ${error.message}.`);
    }
    if (status) throw failure(CODES[status], this.#text(this.exports.error(this.game)));
  }

  /** A position is the bytes that the module saves. They are never changed. */
  #take() {
    const size = 8 + this.view.getUint32(this.saved, true);
    return (this.held = this.bytes.slice(this.saved, this.saved + size));
  }

  newGame(seed) {
    this.#ask(this.held, "new_game", seed);
    return this.#take();
  }

  scrambled(position, viewer, seed) {
    this.#ask(position, "scramble", viewer, seed);
    return this.#take();
  }

  /** The position after a request that takes a JSON value. */
  give(position, name, value, code) {
    let text;
    try {
      text = JSON.stringify(value, portable) ?? "undefined";
    } catch (error) {
      throw failure(code, `This is no JSON value: ${error.message}`);
    }
    if (!this.#put(text, INPUT, about.textRoom)) {
      throw failure(code, `As JSON this is longer than ${about.textRoom} bytes, the limit.`);
    }
    this.#ask(position, name, about.free + INPUT);
    return this.#take();
  }

  integer(position, name, ...values) {
    this.#ask(position, name, ...values, about.free + ANSWER);
    return Number(this.view.getBigInt64(about.free + ANSWER, true));
  }

  float(position, name, ...values) {
    this.#ask(position, name, ...values, about.free + ANSWER);
    return this.view.getFloat64(about.free + ANSWER, true);
  }

  json(position, name, ...values) {
    this.#ask(position, name, ...values, about.free + ANSWER);
    return JSON.parse(this.#text(this.#address(ANSWER)));
  }

  /** The text of the result. The options have been checked, and lie as in the header for C. */
  search(position, { level, bot, seconds, depth, nodes, simulations, seed, player }) {
    this.#put(level ?? bot ?? "", NAME, INPUT - NAME);
    const named = [level, bot].map((name) => (name === undefined ? 0 : about.free + NAME));
    [...named, 0, depth, nodes, simulations, 1, seed, player, 0].forEach((word, at) => {
      this.view.setBigInt64(about.free + OPTIONS + 8 * at, BigInt(word ?? 0), true);
    });
    this.view.setFloat64(about.free + OPTIONS + 16, seconds === undefined ? 0 : Math.max(seconds, 1e-9), true);
    this.#ask(position, "search", about.free + OPTIONS, about.free + ANSWER);
    return this.#text(this.#address(ANSWER + 8));
  }
}
