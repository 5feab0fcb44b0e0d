// What is searched: a typed tree, or a position of one of the server's games.

import { html } from "../dom.js";
import { PLAIN_TEXT, choiceField, follow, labelled, numberField, row, shownIf, textField } from "./fields.js";
import { gameChoice, gameOf } from "./games.js";
import { listIn } from "./numbers.js";

export const TREE = { tree: "", root: "", branching: "" };
export const TREE_OR_GAME = { ...TREE, game: "", options: "", moves: "" };
const PLACE = /^The tree, line (\d+), column (\d+)/;
const AROUND_MISTAKE = 14;

/** The part of a request that says what to search. */
export function sourceOf(input) {
  if (input.game) return { ...gameOf(input), moves: input.moves.split(/\s+/).filter(Boolean) };
  const branching = listIn(input, "branching");
  return { tree: input.tree, root: input.root || undefined, branching: branching.length ? branching : undefined };
}

export function treeFields(session) {
  return [treeText(session), session.error, treeShape(session), notations()];
}

export function treeOrGameFields(session, suits) {
  const isTree = (input) => !input.game;
  return [
    gameChoice(session, suits),
    shownIf(session, isTree, treeText(session)),
    shownIf(session, (input) => input.game, textField(session, "moves", "Moves so far", { placeholder: "none" })),
    session.error,
    shownIf(session, isTree, treeShape(session)),
    shownIf(session, isTree, notations()),
  ];
}

export function depthField(session) {
  const field = numberField(session, "depth", "Depth");
  session.onChange((input) => (field.lastChild.placeholder = input.game ? "2" : "all"));
  return field;
}

function treeText(session) {
  const oninput = () => session.change({ tree: area.value }, { isTyping: true });
  const area = html("textarea", { ...PLAIN_TEXT, name: "tree", oninput });
  follow(session, "tree", area);
  session.onChange(({ tree }) => (area.rows = Math.min(Math.max(tree.split("\n").length, 4), 12)));
  session.error.addEventListener("refusal", ({ detail }) => {
    const place = detail.match(PLACE);
    if (place) session.error.append(pointer(area, Number(place[1]), Number(place[2])));
  });
  return labelled("Tree", area);
}

/** The text round a mistake, as a button that puts the caret there. */
function pointer(area, line, column) {
  const lines = area.value.split("\n");
  const characters = [...(lines[line - 1] ?? "")];
  const piece = (start, end) => characters.slice(Math.max(start, 0), end).join("");
  const at = column - 1;
  const offset = [...lines.slice(0, line - 1), piece(0, at)].join("\n").length;
  const onclick = () => {
    area.focus();
    area.setSelectionRange(offset, offset + (characters[at]?.length ?? 0));
  };
  return html(
    "button",
    { class: "pointer", title: "Go to this place", onclick },
    piece(at - AROUND_MISTAKE, at),
    html("mark", {}, characters[at] ?? " "),
    piece(at + 1, at + AROUND_MISTAKE),
  );
}

function treeShape(session) {
  return row(
    choiceField(session, "root", "Root", { "": "As typed", max: "MAX", min: "MIN" }),
    textField(session, "branching", "Branching", { placeholder: "for a flat list" }),
  );
}

function notations() {
  const ways = [
    ["[[3, 5], [6, 9]]", "nested lists; a leaf is MAX's payoff"],
    ["[B: [3, 5], C: [x: 6, 9]]", "with names"],
    ["max(min(3, 5), max(6, 9))", "who moves"],
    ["[[X: [1, 2], 5], [X, 7]]", "X is shared"],
    ["[3, chance[1/4: 10, 3/4: 0]]", "chance"],
    ["[(4, 0, 1), (2, 2, 2)]", "a payoff for each player"],
    ["3 5 2 8 1 9", "a flat list, with the branching 3, 2"],
    ["A\n  B: 3 5\n  C\n    x = 6\n    y = 9", "an outline"],
  ];
  const entries = ways.map(([text, meaning]) => [html("dt", {}, text), html("dd", {}, meaning)]);
  return html("details", { class: "notations" }, html("summary", {}, "Ways to write a tree"), html("dl", {}, entries));
}
