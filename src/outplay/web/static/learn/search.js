// Lesson: minimax, alpha-beta and their relatives, a step at a time.

import { fill, html } from "../dom.js";
import { Editor } from "./editor.js";
import { CONVENTIONS, checkField, choiceField, conventionFields, conventions, row, shownIf } from "./fields.js";
import { numbersIn } from "./numbers.js";
import { Caption, Player, stepsWhere } from "./player.js";
import { PositionView } from "./position.js";
import { SearchScene } from "./scenes.js";
import { TREE_OR_GAME, depthField, sourceOf, treeOrGameFields } from "./source.js";
import { TreeView } from "./tree.js";

const ALGORITHMS = {
  "": "To suit the tree",
  alphabeta: "Alpha-beta",
  minimax: "Minimax",
  expectiminimax: "Expectiminimax",
  maxn: "Max-n",
};
const HORIZON = `White
  Qxd5 = 1
    exd5 (noisy) = -8
    Kh8 = 1
  Nf3 = 0
    Nc6 = 0
    Kh8 = 0.5`;

export const search = {
  tab: "Search",
  title: "Minimax and alpha-beta",
  blurb: "Type or edit a tree, and watch alpha and beta close in until a branch is cut.",
  intro:
    "MAX takes the highest of its children's values, and MIN the lowest. Alpha (α) is what MAX is already sure " +
    "of, and beta (β) is what MIN can already hold it to: once they meet, the rest of a node is cut. " +
    "Type a tree, or click a node to change it.",
  defaults: {
    ...TREE_OR_GAME,
    ...CONVENTIONS,
    tree: "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]",
    algorithm: "",
    depth: "",
    quiescence: false,
  },
  examples: {
    "A first cut": {},
    "A deep cut": { tree: "[[[[5, 7], [4, 9]], [[6, 8], [7, 2]]], [[[3, 9], [1, 6]], [[8, 9], [7, 4]]]]" },
    Ties: { tree: "[[3, 5], [3, 9], [4, 3, 8]]" },
    Chance: { tree: "[Stay: 3, Roll: chance[1/4: [10, 12], 3/4: [0, 4]], Toss: chance[[2, 6], [5, 7]]]" },
    "Three players": { tree: "[(4, 0, 0), [(9, 0, 0), (0, 5, 0)], P3[(6, 0, 5), (0, 0, 1)]]" },
    "The horizon": { tree: HORIZON, depth: "1", quiescence: true },
    "Tic-tac-toe": { game: "tictactoe", moves: "b2 a1 c3 a3 a2 c2", depth: "3" },
  },
  isPractised: true,
  build,
};

function build(session) {
  let data, scene, source;
  const editor = new Editor(session);
  const view = new TreeView(session, { onPick: (id) => editor.open(view, id, source) });
  const caption = new Caption();
  const position = new PositionView(session);
  const beside = html("p", { class: "beside muted" });
  const player = new Player(session, draw, "Next cut");

  function draw(step) {
    const moment = scene.at(step);
    editor.panel.hide();
    view.show(scene, moment);
    caption.show(data, step);
    position.show(source, scene, moment.current ?? 0);
    fill(beside, step === data.steps.length && data.beside && `${data.beside.title}: ${data.beside.summary}`);
  }

  session.onLoad(async (input) => {
    const asked = { ...sourceOf(input), ...numbersIn(input, "depth"), quiescence: input.quiescence && hasHorizon(input) };
    data = await session.ask("search", { ...asked, ...conventions(input), algorithm: input.algorithm || undefined });
    source = asked;
    scene = new SearchScene(data);
    player.load(data.steps.length, stepsWhere(data.steps, (step) => step.kind === "cut"));
  });

  const told = html("div", { class: "told" }, position.inset, caption.element);
  return {
    stage: html("div", { class: "card screen" }, view.element, editor.panel.element, told, player.element, beside),
    aside: position.aside,
    settings: [
      treeOrGameFields(session, ({ depth }) => depth),
      editor.undo,
      row(choiceField(session, "algorithm", "Algorithm", ALGORITHMS), depthField(session)),
      shownIf(session, hasHorizon, checkField(session, "quiescence", "Quiescence: follow noisy moves")),
      conventionFields(session),
    ],
  };
}

function hasHorizon(input) {
  return Boolean(input.game || input.depth.trim());
}
