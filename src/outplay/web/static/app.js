// Shows the view that the URL's fragment names. A view is `mount(element, route, signal)`, and the
// signal is aborted when the user leaves it.

import { get, patiently } from "./api.js";
import { fill, html } from "./dom.js";

const main = document.getElementById("main");
let visit = new AbortController();

async function route() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [, section = "", rest = ""] = location.hash.match(/^#\/([^/?]*)\/?(.*)$/s) ?? [];
  const isLesson = section === "learn";
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.setAttribute("aria-current", isLesson === (link.dataset.section === "learn") && "page");
  }
  document.title = isLesson ? "Learn · outplay" : "outplay";
  // Each view gets a new element, so that one which is slow to load cannot draw over the next.
  const element = html("div");
  fill(main, element);
  scrollTo(0, 0);
  const report = (...parts) => fill(element, html("p", { class: "error", role: "alert" }, parts));
  const reportAway = ({ message }) => report(message, " This page will load by itself once it is back.");
  try {
    const path = isLesson ? "learn/index" : section === "play" && rest ? "play/index" : "home";
    const view = await import(`./${path}.js`).catch((error) => reloadOnceBack(error, signal, reportAway));
    signal.throwIfAborted();
    await patiently(() => view.mount(element, rest, signal), signal, reportAway);
  } catch (error) {
    if (!signal.aborted) report(error.message, " ", html("button", { onclick: () => location.reload() }, "Try again"));
  }
}

let wasAway = false;

/** A browser does not ask twice for a module that it failed to get, so the page must start anew. */
async function reloadOnceBack(error, signal, onAway) {
  await patiently(() => get("/api/games", signal), signal, (away) => {
    wasAway = true;
    onAway(away);
  });
  if (!wasAway) throw error;
  location.reload();
  return new Promise(() => {});
}

addEventListener("hashchange", route);
route();
