// A lesson's input. It lives in the URL, and each change to it asks the server for new steps.

import { patiently, post } from "../api.js";
import { fill, html } from "../dom.js";

const PAUSE_IN_TYPING = 350;
const PAUSE_IN_SAVING = 500;
const WAITING = " This will go on by itself once it is back.";
const lastQueries = new Map();

export class Session {
  #listeners = [];
  #loading = new AbortController();
  #timers = {};
  #stage = null;
  #load = null;
  #hash = location.hash;
  #unshared;
  #fieldError = html("p", { class: "error", role: "alert", id: "field-error" });

  /**
   * Each of a lesson's `defaults` is a string or a boolean. Its `unshared` keys outlast a reload, but
   * are in no link. A lesson opened with no query is as it was left. `signal` says that the user has left.
   */
  constructor(name, { defaults, unshared = [] }, query, signal) {
    Object.assign(this, { name, signal, defaults: { ...defaults, step: "0" } });
    this.#unshared = unshared;
    this.input = { ...this.defaults };
    for (const [key, text] of new URLSearchParams(history.state?.query ?? (query || lastQueries.get(name)))) {
      if (!Object.hasOwn(this.defaults, key)) continue;
      this.input[key] = typeof this.defaults[key] === "boolean" ? text === "true" : text;
    }
    signal.addEventListener("abort", () => this.#close());
    this.error = html("div", { class: "error", role: "alert" });
    /** Whether what is drawn is of the present input. */
    this.isFresh = false;
  }

  get link() {
    const query = this.#query((key) => !this.#unshared.includes(key));
    return `#/learn/${this.name}${query && `?${query}`}`;
  }

  /** `load(input, ask)` fetches and draws. It runs at the start and after each change. */
  onLoad(load) {
    this.#load = load;
  }

  onChange(listener) {
    this.#listeners.push(listener);
  }

  watchStage(element) {
    this.#stage = element;
  }

  start() {
    this.change({});
  }

  #close() {
    this.#loading.abort();
    Object.values(this.#timers).forEach(clearTimeout);
  }

  change(changes, { isTyping = false } = {}) {
    Object.assign(this.input, changes);
    for (const listener of this.#listeners) listener(this.input, changes);
    this.#save();
    this.#loading.abort();
    this.#setState("loading");
    clearTimeout(this.#timers.load);
    if (isTyping) this.#timers.load = setTimeout(() => this.#reload(), PAUSE_IN_TYPING);
    else this.#reload();
  }

  /** For what needs no new steps. */
  keep(changes) {
    Object.assign(this.input, changes);
    this.#save();
  }

  /** Steps come faster than a browser lets a URL change. */
  keepStep(step) {
    this.input.step = step;
    this.#saveSoon();
  }

  /** A request about the present input. It is called off if that changes. */
  ask(route, body) {
    return post(`/api/explain/${route}`, body, this.#loading.signal);
  }

  /** Runs a user's action on the present input, and shows its refusal in `box`. */
  async attempt(box, action) {
    fill(box);
    try {
      await patiently(action, this.#loading.signal, ({ message }) => fill(box, message, WAITING));
      fill(box);
    } catch (error) {
      fill(box, error.name !== "AbortError" && error.message);
    }
  }

  async #reload() {
    const { signal } = (this.#loading = new AbortController());
    try {
      await patiently(() => this.#load({ ...this.input }), signal, (error) => this.#refuse(error, WAITING));
      this.#clearErrors();
      this.#setState("ready");
    } catch (error) {
      if (!signal.aborted) this.#refuse(error);
    }
  }

  /** The server's message on a game's option starts with that option's name. */
  #refuse({ key, message }, more = "") {
    if (this.error.textContent === message + more) return this.#setState("refused");
    this.#clearErrors();
    const name = key ?? message.match(/^(?:`options\.)?(\w+)/)?.[1];
    const field = [...this.error.closest(".settings").querySelectorAll("input")].find((each) => each.name === name);
    const box = fill(field ? this.#fieldError : this.error, message, more);
    (field?.closest(".fields") ?? field?.closest(".field"))?.after(box);
    field?.setAttribute("aria-invalid", true);
    field?.setAttribute("aria-errormessage", box.id);
    this.#setState("refused");
    box.dispatchEvent(new CustomEvent("refusal", { detail: message }));
    if (!document.activeElement.closest(".settings")) box.scrollIntoView({ block: "nearest" });
  }

  #clearErrors() {
    fill(this.error);
    this.#fieldError.remove();
    this.error.closest(".settings").querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
  }

  #setState(state) {
    this.isFresh = state === "ready";
    this.#stage.dataset.state = state;
    this.#stage.setAttribute("aria-busy", state === "loading");
  }

  #saveSoon() {
    this.#timers.save ??= setTimeout(() => this.#save(), PAUSE_IN_SAVING);
  }

  #query(isWanted) {
    const changed = Object.keys(this.defaults).filter((key) => isWanted(key) && this.input[key] !== this.defaults[key]);
    return new URLSearchParams(changed.map((key) => [key, this.input[key]])).toString();
  }

  #save() {
    clearTimeout(this.#timers.save);
    this.#timers.save = null;
    const query = this.#query(() => true);
    lastQueries.set(this.name, query);
    // The user may have followed a link, and the page not yet heard of it.
    if (location.hash !== this.#hash || this.#hash.split("?")[0] !== `#/learn/${this.name}`) return;
    try {
      history.replaceState({ query }, "", this.link);
      this.#hash = location.hash;
    } catch {
      this.#saveSoon(); // Safari refuses for a while after many changes
    }
  }
}

export function words(text) {
  return text.split(/[\s,;]+/).filter(Boolean);
}
