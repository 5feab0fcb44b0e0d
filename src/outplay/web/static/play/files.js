// Loading and saving game files, and sharing a link. Each reports in one notice.

import { patiently, post } from "../api.js";
import { fill, html } from "../dom.js";
import { linkToShare } from "../sharing.js";
import { toLink } from "./link.js";
import { HUMAN, newRecord } from "./store.js";
import { counted, seatName } from "./words.js";

export function filesPanel(session, signal) {
  const { game, server } = session;
  const notice = html("div", { class: "card notice", role: "status" });
  const format = game.file_format?.toUpperCase() ?? "JSON";
  let loading = new AbortController();

  function announce(...parts) {
    fill(notice, parts).scrollIntoView({ block: "nearest" });
  }

  /** Waits for a server that is away, and says so only for as long as it is. */
  async function waiting(call, until) {
    const away = html("p", { class: "error" });
    const onAway = ({ message }) => announce(fill(away, message, " This will go on by itself once it is back."));
    return patiently(call, until, onAway).finally(() => away.remove());
  }

  /** A failure here leaves the game as it is. */
  async function reporting(work, subject = "") {
    try {
      await work();
    } catch (error) {
      if (error.name !== "AbortError") announce(html("p", { class: "error" }, subject, error.message));
    }
  }

  async function load(file, number) {
    loading.abort();
    const own = (loading = new AbortController()).signal;
    if (file.size > server.limits.file_bytes) {
      throw new Error(`The file is larger than ${counted(server.limits.file_bytes, "byte")}, the limit.`);
    }
    announce(html("p", {}, `Reading ${file.name}…`));
    const data = await base64Of(file);
    const loaded = await waiting(() => post("/api/load", { game: game.name, data, number }, own), own);
    // "?" is how a record says that it does not know a name.
    const names = loaded.players.map((name) => (name === "?" ? "" : name));
    const seats = names.map(() => HUMAN);
    const { record: source, ...request } = loaded.request;
    const fromFile = { source, names, comments: loaded.comments, ending: loaded.result ?? "" };
    await waiting(() => session.open(newRecord({ ...request, ...fromFile, seats, isBegun: true }), own), own);
    const sides = names.some(Boolean) ? `: ${names.map((name) => name || "?").join(" – ")}` : "";
    const which = loaded.count > 1 ? `game ${number} of ${loaded.count} in ` : "";
    announce(html("p", {}, `Loaded ${which}${file.name}${sides}.`), which && chooser(file, number, loaded.count));
  }

  /** One game that cannot be read must not bar the way to the others. */
  async function tryLoading(file, number) {
    await reporting(() => load(file, number), `${file.name} was not loaded. `);
    const [, count] = notice.querySelector(".error")?.textContent.match(/It holds (\d+) games\.$/) ?? [];
    if (count) notice.append(chooser(file, number, Number(count)));
  }

  function chooser(file, number, count) {
    const input = html("input", { type: "number", min: 1, max: count, value: number, required: true });
    const onsubmit = async (event) => {
      event.preventDefault();
      await tryLoading(file, input.valueAsNumber);
      if (!notice.querySelector("form")) notice.append(event.target);
      notice.querySelector("input").focus();
    };
    return html("form", { class: "row", onsubmit }, html("label", {}, "Game ", input), html("button", {}, "Open"));
  }

  async function save() {
    const { moves, seats, names, resigned, dead, source } = session.record;
    const players = seats.map((seat, player) => names[player] || (source && seat === HUMAN ? "" : seatName(seat)));
    const request = { ...session.request(moves), players, resigned, dead, record: source };
    const { filename, text } = await waiting(() => post("/api/save", request, signal), signal);
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    html("a", { href, download: filename }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** A bot or a roll must wait for whoever opens the link, or they would see another position. */
  async function share() {
    const isPaused = session.isAtEnd && !session.isOver && session.seat !== HUMAN;
    const [words, field] = await linkToShare(`#/play/${toLink(session.record, { ply: session.ply, isPaused })}`, "game");
    announce(words, field);
    field.select();
  }

  // What was said of one game is not true of the next.
  let told = null;
  session.addEventListener("position", () => {
    if (told !== session.record.id && !session.record.source) fill(notice);
    told = session.record.id;
  });

  const picker = html("input", { type: "file", hidden: true });
  picker.addEventListener("change", () => {
    const [file] = picker.files;
    picker.value = "";
    if (file) tryLoading(file, 1);
  });
  signal.addEventListener("abort", () => loading.abort());
  const buttons = [
    html("button", { onclick: () => picker.click() }, `Load ${format}`),
    html("button", { onclick: () => reporting(save) }, `Save ${format}`),
  ];
  const dismiss = () => {
    loading.abort();
    fill(notice);
  };
  return { element: html("div", { class: "row" }, buttons, picker), notice, share, dismiss };
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The browser cannot read it."));
    reader.readAsDataURL(file);
  });
}
