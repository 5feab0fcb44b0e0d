// Changing a typed tree by clicking its nodes. The server rewrites the text.

import { html } from "../dom.js";
import { PLAIN_TEXT, labelled } from "./fields.js";
import { NodePanel } from "./panel.js";

export class Editor {
  #earlier = [];

  constructor(session) {
    this.session = session;
    this.panel = new NodePanel(session);
    this.undo = html("button", { hidden: true, onclick: () => this.#takeBack() }, "Undo the edit");
    // Text that was typed since an edit must not be lost to an undo.
    session.onChange(({ tree }) => (this.undo.hidden = this.#earlier.at(-1)?.after !== tree));
  }

  /** `request` says which tree is drawn in `view`. */
  open(view, id, request) {
    if (!this.session.isFresh || request.game) return view.pick(id);
    const node = view.scene.nodes[id];
    const error = html("p", { class: "error", role: "alert" });
    const value = html("input", { ...PLAIN_TEXT, name: "value", value: node.shown });
    const name = html("input", { ...PLAIN_TEXT, name: "name", value: node.label });
    const typed = (...inputs) =>
      inputs.filter((input) => input.value !== input.defaultValue).map((input) => ({ action: input.name, text: input.value }));
    const apply = (edits) => this.session.attempt(error, () => this.#apply(request, id, edits));
    const button = (words, edits) => html("button", { type: "button", onclick: () => apply(edits()) }, words);
    const onSubmit = () => (typed(value, name).length ? apply(typed(value, name)) : this.panel.close());
    const controls = [
      !node.children.length && labelled("Value", value),
      labelled("Name", name),
      html("button", { class: "primary" }, "Apply"),
      button("Add a child", () => [...typed(value, name), { action: "add" }]),
      id !== 0 && button("Remove", () => [{ action: "remove" }]),
    ];
    this.panel.open(view, id, { title: `Edit ${node.name}`, controls, onSubmit, error });
  }

  async #apply(request, node, edits) {
    for (const edit of edits) {
      const { tree } = await this.session.ask("edit", { ...request, node, ...edit });
      request = { ...request, tree, branching: undefined };
    }
    const { tree, branching } = this.session.input;
    this.#earlier.push({ before: { tree, branching }, after: request.tree });
    this.session.change({ tree: request.tree, branching: "" });
  }

  #takeBack() {
    this.session.change(this.#earlier.pop().before);
  }
}
