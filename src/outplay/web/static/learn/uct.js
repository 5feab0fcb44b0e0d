// Lesson: a UCT tree that grows, phase by phase.

import { fill, html } from "../dom.js";
import { choiceField, explorationField, numberField, row } from "./fields.js";
import { numbersIn } from "./numbers.js";
import { Caption, Player, stepsWhere } from "./player.js";
import { PositionView } from "./position.js";
import { UctScene, typeset } from "./scenes.js";
import { TREE_OR_GAME, sourceOf, treeOrGameFields } from "./source.js";
import { TreeView } from "./tree.js";

const PHASES = { select: "Select", expand: "Expand", playout: "Play out", backup: "Back up" };

export const uct = {
  tab: "UCT",
  title: "Monte Carlo tree search",
  blurb: "Watch UCT grow its tree where random games go well: select, expand, play out, back up.",
  intro:
    "UCT treats the choice at each node as a row of slot machines. Each iteration selects a path, expands its " +
    "end, plays out a random game and backs up the result. A node shows its mean result, its visits n and, " +
    "while it is being compared, its index.",
  defaults: {
    ...TREE_OR_GAME,
    tree: "[[3, 5], [6, 9], [1, 8]]",
    simulations: "20",
    exploration: "",
    expand_after: "1",
    final_move: "visits",
    seed: "1",
  },
  examples: {
    "A small tree": {},
    "A trap": { tree: "[Safe: [5, 6], Trap: [9, 9, 9, 0]]", simulations: "120", exploration: "0.7" },
    "No exploration": { tree: "[[4, 4], [[1, 9], [2, 8]]]", exploration: "0", seed: "2" },
    "Tic-tac-toe": { game: "tictactoe", moves: "b2 a1 c3 a3", simulations: "60" },
    "Connect Four": { game: "connect4", moves: "4 4 3 3", simulations: "300" },
  },
  build,
};

function build(session) {
  let data, scene, source;
  const view = new TreeView(session, { grows: true });
  const caption = new Caption();
  const position = new PositionView(session);
  const phases = html("div", { class: "phases" });
  const formula = html("p", { class: "formula muted" });
  const compared = html("div", { class: "compared figures card", tabindex: 0, hidden: true });
  const player = new Player(session, draw, "Next iteration");

  function draw(count) {
    const step = data.steps[count - 1];
    const moment = scene.at(count);
    view.show(scene, moment);
    caption.show(data, count);
    position.show(source, scene, moment.focus ?? 0);
    fill(phases, phaseStrip(step, data.settings.simulations));
    fill(formula, bonusInWords(data, count));
    compared.hidden = !step?.children;
    fill(compared, step?.children && comparison(step, data.nodes));
  }

  session.onLoad(async (input) => {
    const asked = sourceOf(input);
    const numbers = numbersIn(input, "simulations", "exploration", "expand_after", "seed");
    data = await session.ask("uct", { ...asked, ...numbers, final_move: input.final_move });
    source = asked;
    scene = new UctScene(data);
    player.load(data.steps.length, stepsWhere(data.steps, (step) => step.kind === "backup"));
  });

  const told = html("div", { class: "told" }, position.inset, caption.element);
  return {
    stage: [html("div", { class: "card screen" }, phases, view.element, told, formula, player.element), compared],
    aside: position.aside,
    settings: [
      treeOrGameFields(session, () => true),
      row(numberField(session, "simulations", "Simulations"), explorationField(session)),
      row(numberField(session, "expand_after", "Visits to expand"), numberField(session, "seed", "Seed")),
      choiceField(session, "final_move", "Final move", { visits: "The most visited", mean: "The best mean" }),
    ],
  };
}

/** In a game the range widens as playouts find new results, so it is that of the latest selection. */
function bonusInWords({ steps, settings }, count) {
  const selects = (step) => step.kind === "select";
  const range = (steps.slice(0, count).findLast(selects) ?? steps.find(selects))?.payoff_range ?? [0, 0];
  const [low, high, width, exploration] = [...range, range[1] - range[0], settings.exploration].map((each) =>
    typeset(String(Number(each.toPrecision(3)))),
  );
  return [
    html("span", {}, `Bonus = ${exploration} × ${width} × √(ln N / n), with N visits above.`), " ",
    html("span", {}, `Payoffs run from ${low} to ${high}, a range of ${width}. Seed ${settings.seed}.`),
  ];
}

function phaseStrip(step, simulations) {
  const items = Object.entries(PHASES).map(([kind, name]) => html("li", { "aria-current": kind === step?.kind && "step" }, name));
  return [html("ol", {}, items), html("span", { class: "iteration" }, `Iteration ${step?.iteration ?? 0} of ${simulations}`)];
}

function comparison(step, nodes) {
  const rows = step.children.map((arm) => {
    const isChosen = arm.node === step.child;
    const figures = [`${arm.visits}`, arm.visits ? typeset(arm.shown) : "", typeset(arm.shown_index)];
    const cells = [nodes[arm.node].label, ...figures, isChosen ? "◀ chosen" : ""];
    return html("tr", { "aria-current": isChosen }, cells.map((words) => html("td", {}, words)));
  });
  const headings = ["Child", "Visits", "Mean", "Index", ""].map((words) => html("th", { scope: "col" }, words));
  const title = html("caption", {}, `The children of ${nodes[step.node].name}`);
  return html("table", {}, title, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
}
