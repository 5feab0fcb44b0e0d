// Lesson: prune a tree and fill in its values yourself. The server marks the answer.

import { fill, html } from "../dom.js";
import { CONVENTIONS, PLAIN_TEXT, conventionFields, conventions, labelled, row } from "./fields.js";
import { NodePanel } from "./panel.js";
import { Caption, Player, prose, stepsWhere } from "./player.js";
import { SearchScene, typeset } from "./scenes.js";
import { words } from "./session.js";
import { TREE, sourceOf, treeFields } from "./source.js";
import { TreeView } from "./tree.js";

const LONGEST_VALUE = 60;

export const practice = {
  tab: "Try it",
  title: "Try it yourself",
  blurb: "Prune a tree and fill in its values, then be shown the first step where you went wrong.",
  intro:
    "Now you are the search. Click each leaf that alpha-beta never reads, and click the other nodes to give " +
    "their values, such as 3 or <= 2. Check your answer, and jump to the step where it first goes wrong.",
  defaults: { ...TREE, ...CONVENTIONS, tree: "[[6, 9, 7], [4, 8, 1], [11, 5, 10]]", pruned: "", values: "" },
  unshared: ["pruned", "values", "step"],
  shares: "exercise",
  examples: {
    "Two levels": {},
    "Three levels": { tree: "[[[5, 6], [7, 4]], [[3, 2], [9, 8]]]" },
    "Four levels": { tree: "[[[[10, 11], [9, 12]], [[14, 15], [13, 16]]], [[[5, 2], [4, 1]], [[3, 22], [20, 21]]]]" },
    "MIN first": { tree: "[[4, 2], [[6, 8], 3, 1], [3, [9, 5], 7]]", root: "min" },
    Chance: { tree: "[chance[1/2: [4, 8], 1/2: [2, 6]], chance[1/4: [12, 16], 3/4: [1, 9]]]" },
  },
  build: (session) => new Exercise(session).parts(),
};

/** From another lesson, to the same tree as an exercise. That has no horizon, and no game. */
export function practiceLink(session) {
  const link = html("a", { class: "button" }, "Practise this tree");
  session.onChange((input) => {
    const keys = Object.keys({ ...TREE, ...CONVENTIONS }).filter((key) => input[key]);
    link.href = `#/learn/practice?${new URLSearchParams(keys.map((key) => [key, input[key]]))}`;
    link.hidden = Boolean(input.game || input.depth.trim());
  });
  return link;
}

class Exercise {
  constructor(session) {
    this.session = session;
    this.panel = new NodePanel(session);
    this.view = new TreeView(session, { onPick: (id) => this.pick(id) });
    this.caption = new Caption();
    this.player = new Player(session, (step) => this.isSolving && this.drawSolution(step), "Next cut");
    this.verdict = html("div", { class: "verdict", role: "status" });
    this.error = html("p", { class: "error", role: "alert" });
    this.answering = html(
      "div",
      { class: "actions" },
      html("button", { class: "primary", onclick: () => this.check() }, "Check my answer"),
      html("button", { onclick: () => this.answer(new Set(), new Map()) }, "Clear"),
      html("button", { onclick: () => this.showSolution(0) }, "Solution"),
    );
    const back = html("div", { class: "actions" }, html("button", { onclick: () => this.showAnswer() }, "Back to my answer"));
    this.solving = html("div", { hidden: true }, this.caption.element, this.player.element, back);
    /** Those given for other trees, so that a slip in the text loses none. */
    this.answers = new Map();
    session.onLoad((input) => this.load(input));
  }

  parts() {
    const { session } = this;
    const screen = [this.view.element, this.panel.element, this.answering, this.solving, this.error, this.verdict];
    return {
      stage: html("div", { class: "card screen" }, screen),
      settings: [randomTrees(session), treeFields(session), conventionFields(session)],
    };
  }

  async load(input) {
    const request = { ...sourceOf(input), ...conventions(input) };
    this.data = await this.session.ask("search", request);
    this.request = request;
    input = this.answerFor(JSON.stringify(this.data.nodes.map(({ children, value }) => [children, !children.length && value])), input);
    this.scene = new SearchScene(this.data);
    this.isSolving = false;
    this.player.load(this.data.steps.length, stepsWhere(this.data.steps, (step) => step.kind === "cut"));
    const isLeaf = (id) => this.data.nodes[id]?.children.length === 0;
    const values = [...new URLSearchParams(input.values)].map(([id, text]) => [Number(id), text]);
    this.answer(
      new Set(words(input.pruned).map(Number).filter(isLeaf)),
      new Map(values.filter(([id]) => this.data.nodes[id] && !isLeaf(id))),
    );
  }

  /** An answer is about one tree, however that is written. */
  answerFor(tree, input) {
    const isSame = !this.tree || tree === this.tree;
    this.tree = tree;
    return isSame ? input : (this.answers.get(tree) ?? { pruned: "", values: "" });
  }

  answer(pruned, values) {
    if (!this.scene) return;
    Object.assign(this, { pruned, values, mistake: null });
    const written = { pruned: [...pruned].join(" "), values: new URLSearchParams([...values]).toString() };
    this.answers.set(this.tree, written);
    this.session.keep(written);
    this.edition = {};
    fill(this.verdict);
    fill(this.error);
    this.showAnswer();
  }

  pick(id) {
    if (this.isSolving || !this.session.isFresh) return this.view.pick(id);
    const node = this.data.nodes[id];
    if (!node.children.length) {
      this.panel.hide();
      this.view.pick(this.view.isFolded ? id : null);
      return this.togglePruned(id);
    }
    const oninput = () => {
      if (input.value.trim()) this.values.set(id, input.value.trim());
      else this.values.delete(id);
      this.answer(this.pruned, this.values);
    };
    const attributes = { name: "value", maxlength: LONGEST_VALUE, placeholder: "3, <= 2", value: this.values.get(id) };
    const input = html("input", { ...PLAIN_TEXT, ...attributes, oninput });
    const prune = () => {
      this.togglePruned(id);
      this.panel.close();
    };
    const controls = [
      labelled("Value", input),
      html("button", { class: "primary" }, "Done"),
      id !== 0 && html("button", { type: "button", onclick: prune }, this.isPruned(id) ? "Do not prune" : "Prune it all"),
    ];
    this.panel.open(this.view, id, { title: `${node.player} at ${node.name}`, controls, onSubmit: () => this.panel.close() });
  }

  leavesOf(id) {
    return this.scene.subtree(id).filter((below) => !this.data.nodes[below].children.length);
  }

  isPruned(id) {
    return id != null && this.leavesOf(id).every((leaf) => this.pruned.has(leaf));
  }

  togglePruned(id) {
    const action = this.isPruned(id) ? "delete" : "add";
    for (const leaf of this.leavesOf(id)) this.pruned[action](leaf);
    this.answer(this.pruned, this.values);
  }

  showAnswer() {
    this.setSolving(false);
    const blank = this.scene.at(0);
    const pruned = new Map();
    const isPruned = (id) => pruned.get(id) ?? pruned.set(id, this.isPruned(id)).get(id);
    const look = (id) => {
      const state = isPruned(id) ? "pruned" : this.values.has(id) ? "done" : "unseen";
      const marks = { state, isCut: isPruned(id) && !isPruned(this.scene.parents[id]), isWrong: id === this.mistake };
      if (!this.data.nodes[id].children.length) return { ...blank.look(id), ...marks };
      const value = this.values.has(id) ? typeset(this.values.get(id)) : isPruned(id) ? "" : "?";
      // The room that the solution needs would give it away.
      return { ...blank.look(id), ...marks, value, note: null, room: null };
    };
    this.view.show(this.scene, { ...blank, focus: this.mistake, look });
  }

  showSolution(step) {
    if (!this.scene) return;
    this.panel.hide();
    this.setSolving(true);
    this.view.pick(null);
    this.player.seek(step);
  }

  drawSolution(step) {
    const moment = this.scene.at(step);
    this.view.show(this.scene, { ...moment, look: (id) => ({ ...moment.look(id), isWrong: id === this.mistake }) });
    this.caption.show(this.data, step);
  }

  setSolving(isSolving) {
    this.isSolving = isSolving;
    this.solving.hidden = !isSolving;
    this.answering.hidden = isSolving;
    if (!isSolving) this.player.pause();
  }

  check() {
    if (!this.session.isFresh) return;
    this.session.attempt(this.error, async () => {
      const { edition } = this;
      const values = [...this.values].map(([node, value]) => ({ node, value }));
      const marking = await this.session.ask("mark", { ...this.request, pruned: [...this.pruned], values });
      if (edition !== this.edition) return;
      this.mistake = this.data.nodes.find((node) => node.name === marking.node)?.id ?? null;
      const jump = html("button", { onclick: () => this.showSolution(marking.step) }, `Go to step ${marking.step}`);
      this.verdict.dataset.correct = marking.correct;
      fill(this.verdict, html("b", {}, marking.correct ? "✓" : "✗"), html("p", {}, prose(marking.sentence)), !marking.correct && jump);
      this.panel.hide();
      this.showAnswer();
      this.view.pick(this.mistake);
      this.verdict.scrollIntoView({ block: "nearest" });
    });
  }
}

function randomTrees(session) {
  const choice = (name, chosen) =>
    html("select", { name }, [2, 3, 4].map((n) => html("option", { selected: n === chosen }, `${n}`)));
  const [branching, depth] = [choice("children", 2), choice("levels", 3)];
  const error = html("p", { class: "error", role: "alert" });
  const onclick = () =>
    session.attempt(error, async () => {
      const { root, right_to_left } = session.input;
      const shape = { branching: Number(branching.value), depth: Number(depth.value) };
      const { tree } = await session.ask("practice", { ...shape, root: root || undefined, right_to_left });
      session.change({ tree, branching: "", step: "0" });
    });
  return [row(labelled("Children", branching), labelled("Levels", depth)), html("button", { onclick }, "New random tree"), error];
}
