// Lesson: the transposition table at work, and a faulty one beside it.

import { fill, html } from "../dom.js";
import { Editor } from "./editor.js";
import { CONVENTIONS, checkField, conventionFields, conventions, row } from "./fields.js";
import { numbersIn } from "./numbers.js";
import { Caption, Player, stepsWhere } from "./player.js";
import { PositionView } from "./position.js";
import { SearchScene, typeset } from "./scenes.js";
import { TREE_OR_GAME, depthField, sourceOf, treeOrGameFields } from "./source.js";
import { TreeView } from "./tree.js";

const TITLES = { correct: "Correct table", faulty: "Faulty table" };
const BOUNDS = { exact: "exact", at_least: "at least", at_most: "at most" };
const EVENTS = { probe: "hit", store: "new" };

export const table = {
  tab: "Table",
  title: "The transposition table",
  blurb: "See a search remember positions that it has met before, and the classic way to get that wrong.",
  intro:
    "Different orders of moves can reach the same position, so the search stores what it learns and looks it up " +
    "next time. After a cut it knows only a bound, and must store it as one. In a tree, use a name twice to " +
    "share a node.",
  defaults: { ...TREE_OR_GAME, ...CONVENTIONS, tree: "[[X: [6, 2], 7], [X, 4]]", depth: "", faulty: false },
  examples: {
    "An exact hit": {},
    "A bound is enough": { tree: "[[3, X: [6, 9]], [4, X]]" },
    "A bound is too weak": { tree: "[[3, X: [6, 9]], [8, X]]" },
    "The classic mistake": { tree: "[[[5, X: [4, 1]], [X, 2]], 3]", faulty: true },
    "Tic-tac-toe": { game: "tictactoe", moves: "b2 a1 c3 a3 a2", depth: "4" },
    "Connect Four": { game: "connect4", depth: "4" },
  },
  isPractised: true,
  build,
};

function build(session) {
  let source;
  const editor = new Editor(session);
  const onPick = (view, id) => editor.open(view, id, source);
  const sides = ["correct", "faulty"].map((kind) => new Side(session, kind, onPick));
  const pair = html("div", { class: "sides" }, sides.map((side) => side.element));
  const position = new PositionView(session);
  const beside = html("p", { class: "beside muted" });
  const player = new Player(session, draw, "Next hit");

  function draw(step) {
    editor.panel.hide();
    for (const side of sides) side.draw(step);
    const { data, scene } = sides[0];
    position.show(source, scene, scene.at(step).current ?? 0);
    fill(beside, step >= data.steps.length && `${data.beside.title}: ${data.beside.summary}`);
  }

  session.onLoad(async (input) => {
    const asked = { ...sourceOf(input), ...numbersIn(input, "depth") };
    const ask = (kind) => session.ask("search", { ...asked, ...conventions(input), table: kind });
    // One after the other, so that a page takes one of the server's slots and not two.
    const searches = [await ask("correct"), ...(input.faulty ? [await ask("faulty")] : [])];
    source = asked;
    pair.classList.toggle("two", input.faulty);
    sides.forEach((side, index) => side.load(searches[index]));
    const isNews = (step) => (step.kind === "probe" && step.entry) || step.is_mistake;
    const stops = searches.flatMap(({ steps }) => stepsWhere(steps, isNews)).sort((a, b) => a - b);
    player.load(Math.max(...searches.map(({ steps }) => steps.length)), stops);
  });

  return {
    stage: html("div", { class: "card screen" }, pair, position.inset, editor.panel.element, player.element, beside),
    aside: position.aside,
    settings: [
      treeOrGameFields(session, ({ depth, is_duel }) => depth && is_duel),
      editor.undo,
      row(depthField(session)),
      checkField(session, "faulty", "Show a faulty table beside it"),
      conventionFields(session),
    ],
  };
}

/** One search, with its tree and its entries. */
class Side {
  constructor(session, kind, onPick) {
    this.view = new TreeView(session, { onPick: (id) => onPick(this.view, id) });
    this.caption = new Caption();
    this.caption.element.dataset.title = TITLES[kind];
    this.rows = html("tbody");
    const headings = ["Position", "Value", "Depth", ""].map((words) => html("th", { scope: "col" }, words));
    const entries = html("table", { "aria-label": "Entries" }, html("thead", {}, html("tr", {}, headings)), this.rows);
    this.entries = html("div", { class: "entries figures", tabindex: 0 }, entries);
    const parts = [html("h2", {}, TITLES[kind]), this.view.element, this.entries, this.caption.element];
    this.element = html("div", { class: "side", "data-table": kind, hidden: kind === "faulty" }, parts);
  }

  load(data) {
    this.data = data;
    this.scene = data && new SearchScene(data);
    this.element.hidden = !data;
  }

  draw(count) {
    if (!this.data) return;
    const { nodes, steps } = this.data;
    this.view.show(this.scene, this.scene.at(count));
    this.caption.show(this.data, count);
    const stores = [];
    for (const step of steps.slice(0, count)) if (step.kind === "store" && step.entry) stores[step.entry.row] = step;
    const now = steps[count - 1];
    const rows = stores.map(({ entry, is_mistake }) => {
      const isActive = now?.entry?.row === entry.row;
      const news = [isActive && EVENTS[now.kind], is_mistake && "✗ only a bound"];
      const value = `${BOUNDS[entry.bound]} ${typeset(entry.shown.replace(/^[<>]= /, ""))}`;
      const cells = [nodes[entry.node].name, value, `${entry.depth}`, news.filter(Boolean).join(", ")];
      const attributes = { class: is_mistake && "mistake", "aria-current": isActive };
      return html("tr", attributes, cells.map((words) => html("td", {}, words)));
    });
    const empty = html("tr", { class: "empty" }, html("td", { colspan: 4 }, "The table is empty."));
    fill(this.rows, rows.length ? rows : empty);
    const active = rows[now?.entry?.row];
    if (active) this.entries.scrollTop = active.offsetTop - this.entries.clientHeight / 2;
  }
}
