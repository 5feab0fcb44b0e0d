// The Learn section: a list of lessons, and the frame round each. The server does every search.

import { Unavailable } from "../api.js";
import { fill, html } from "../dom.js";
import { linkToShare } from "../sharing.js";
import { bandit } from "./bandit.js";
import { exampleButtons, row } from "./fields.js";
import { practice, practiceLink } from "./practice.js";
import { search } from "./search.js";
import { Session } from "./session.js";
import { table } from "./table.js";
import { uct } from "./uct.js";

const LESSONS = new Map(Object.entries({ search, practice, table, bandit, uct }));

/** `route` is a lesson's name, and then perhaps `?` and its input. */
export async function mount(element, route, signal) {
  await Promise.all(["learn.css", "drawing.css"].map(loadStyles));
  signal.throwIfAborted();
  const [, name, query] = route.match(/^([^?]*)\??(.*)$/s);
  const lesson = LESSONS.get(name);
  if (!lesson) {
    fill(element, contents(name));
    return;
  }
  document.title = `${lesson.title} · outplay`;
  const session = new Session(name, lesson, query, signal);
  const { stage, aside, settings } = lesson.build(session);
  const stageBox = html("section", { class: "stage", "aria-label": "The lesson" }, stage);
  session.watchStage(stageBox);
  fill(
    element,
    html(
      "div",
      { class: "learn", "data-lesson": name },
      tabs(name),
      html("h1", {}, lesson.title),
      html("p", { class: "intro" }, lesson.intro),
      exampleButtons(session, lesson.examples),
      html(
        "div",
        { class: "workbench" },
        stageBox,
        html("div", { class: "column" }, aside, html("section", { class: "settings card", "aria-label": "Input" }, settings, sharing(session, lesson))),
      ),
    ),
  );
  session.start();
}

function sharing(session, lesson) {
  const notice = html("div", { class: "shared", role: "status" });
  const onclick = async () => fill(notice, await linkToShare(session.link, lesson.shares ?? "lesson")).lastChild.focus();
  session.onChange(() => fill(notice));
  return [row(lesson.isPractised && practiceLink(session), html("button", { onclick }, "Share")), notice];
}

function tabs(current) {
  const links = [...LESSONS].map(([name, lesson]) =>
    html("a", { href: `#/learn/${name}`, "aria-current": name === current && "page" }, lesson.tab),
  );
  return html("nav", { class: "tabs", "aria-label": "Lessons" }, links);
}

function contents(unknown) {
  const cards = [...LESSONS].map(([name, lesson], index) =>
    html(
      "a",
      { class: "card", href: `#/learn/${name}` },
      html("span", { class: "number" }, `${index + 1}`),
      html("span", {}, html("strong", {}, lesson.title), html("span", {}, lesson.blurb)),
    ),
  );
  return html(
    "div",
    { class: "learn" },
    html("h1", { class: "first" }, "See how a computer picks its move"),
    html("p", { class: "intro" }, "Five short lessons. Each runs a real search on your input, and lets you step through it."),
    unknown && html("p", { class: "error", role: "alert" }, "There is no such lesson. Choose one of these."),
    html("div", { class: "contents" }, cards),
  );
}

function loadStyles(file) {
  const href = new URL(file, import.meta.url).href;
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return null;
  return new Promise((resolve, reject) => {
    const onerror = ({ target }) => {
      target.remove();
      reject(new Unavailable("Cannot reach the server."));
    };
    document.head.append(html("link", { rel: "stylesheet", href, onload: resolve, onerror }));
  });
}
