// Lesson: UCB1 on slot machines, with its confidence bars, and its regret against three rivals.

import { fill, html } from "../dom.js";
import { explorationField, numberField, row, textField } from "./fields.js";
import { listIn, numbersIn } from "./numbers.js";
import { Player, startHint } from "./player.js";
import { RegretChart, tenths } from "./regret.js";

export const bandit = {
  tab: "Bandits",
  title: "Slot machines",
  blurb: "Explore or exploit? See UCB1's confidence bars shrink, and its regret against its rivals.",
  intro:
    "Each arm pays 1 with a chance that the player cannot see. UCB1 pulls the arm with the highest index: its " +
    "mean so far, plus a bonus that shrinks as the arm is tried. Regret is what is lost by not always pulling " +
    "the best arm.",
  defaults: { arms: "0.8, 0.6, 0.3", pulls: "5000", exploration: "", epsilon: "0.1", seed: "1" },
  examples: {
    "Three arms": {},
    "A close call": { arms: "0.5, 0.55", pulls: "20000" },
    "One in six": { arms: "0.2, 0.3, 0.1, 0.7, 0.2, 0.3" },
    "Too little exploration": { arms: "0.4, 0.7", exploration: "0.1", seed: "7" },
    "Too much": { exploration: "6" },
  },
  build,
};

function build(session) {
  let data, frames;
  const bars = html("div", { class: "arms" });
  const sentence = html("p", { class: "sentence", "aria-live": "polite" });
  const chart = new RegretChart(session);
  const player = new Player(session, draw, "Fast forward");

  function draw(step) {
    const frame = frames[step];
    fill(bars, armBars(data.arms, frame));
    fill(sentence, html("span", {}, frame.sentence), " ", !step && startHint());
    chart.show(data, frame.done);
  }

  session.onLoad(async (input) => {
    const arms = listIn(input, "arms");
    data = await session.ask("bandit", { arms, ...numbersIn(input, "pulls", "exploration", "epsilon", "seed") });
    frames = framesOf(data);
    const isRound = ({ done }, step) => step === frames.length - 1 || /^10+$/.test(`${done}`);
    player.load(frames.length - 1, frames.flatMap((frame, step) => (isRound(frame, step) ? [step] : [])));
  });

  return {
    stage: html("div", { class: "card screen" }, html("div", { class: "casino" }, bars, chart.element), sentence, player.element),
    settings: [
      textField(session, "arms", "Each arm's chance of paying"),
      session.error,
      row(numberField(session, "pulls", "Pulls"), explorationField(session)),
      row(numberField(session, "epsilon", "Epsilon"), numberField(session, "seed", "Seed")),
      html("p", { class: "muted small" }, RIVALS),
    ],
  };
}

const RIVALS =
  "Greedy always pulls the best mean. Epsilon-greedy sometimes pulls any arm. Thompson draws a plausible mean " +
  "for each arm, and pulls the highest.";

/** The first pulls come one by one, each with the bars that led to it. Then time speeds up. */
function framesOf({ arms, steps, snapshots, checkpoints, strategies, bound }) {
  const before = (index) => steps[index - 1]?.pulls ?? arms.map(() => 0);
  const start = { ...steps[0], arm: null, pulls: before(0), done: 0, sentence: "No arm has been tried." };
  const pulls = steps.map((step, index) => ({ ...step, pulls: before(index), done: index + 1 }));
  const later = snapshots.map((snapshot, index) => {
    const done = checkpoints[index];
    const regret = tenths(strategies.ucb1.curve[index]);
    return { ...snapshot, done, sentence: `After pull ${done.toLocaleString("en")}, UCB1's regret is ${regret}.` };
  });
  if (Number.isFinite(bound)) later.at(-1).sentence += ` With exploration 1.41, its expected regret is at most ${tenths(bound)}.`;
  return [start, ...pulls, ...later.filter((frame) => frame.done > steps.length || frame === later.at(-1))];
}

function armBars(chances, frame) {
  const top = Math.ceil(2 * Math.max(1, ...frame.indexes.filter(Number.isFinite))) / 2;
  const placed = (name, from, to, ...children) => {
    const element = html("span", { class: name }, children);
    element.style.left = `${(100 * from) / top}%`;
    if (to != null) element.style.width = `${(100 * (to - from)) / top}%`;
    return element;
  };
  const rows = chances.map((chance, arm) => {
    const [mean, index, pulls] = [frame.means[arm], frame.indexes[arm], frame.pulls[arm]];
    const isPulled = frame.arm === arm + 1;
    const figures = mean == null ? "untried · index ∞" : `n=${pulls} · mean ${mean.toFixed(2)} · index ${index.toFixed(3)}`;
    const bar = [placed("mean", 0, mean ?? 0), placed("bonus", mean ?? 0, mean == null ? top : index), placed("truth", chance)];
    return html(
      "div",
      { class: "arm", "aria-current": isPulled },
      html("strong", {}, `Arm ${arm + 1}`, isPulled && html("span", { class: "paid" }, `pays ${frame.reward}`)),
      html("span", { class: "numbers" }, figures),
      html("div", { class: "bar" }, bar),
    );
  });
  const ticks = [0, top / 2, top].map((value) => placed("tick", value, null, `${value}`));
  const key = { mean: "mean", bonus: "bonus", truth: "true chance" };
  const swatches = Object.entries(key).map(([name, text]) => html("span", {}, html("i", { class: name }), text));
  const title = frame.arm ? `What UCB1 knows before pull ${frame.done}` : "What UCB1 knows";
  return [html("h2", {}, title), rows, html("div", { class: "scale" }, ticks), html("div", { class: "swatches" }, swatches)];
}
