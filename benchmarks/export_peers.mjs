// UCT on Connect Four in JavaScript: `node export_peers.mjs typed` or `node export_peers.mjs boardgame MODULES`.
// It prints simulations a second.

import { createRequire } from "node:module";

const [COLUMNS, ROWS, STRIDE] = [7, 6, 8];
const STEPS = [1, STRIDE - 1, STRIDE, STRIDE + 1];
const cellOf = (column, row) => (column + 1) * STRIDE + row + 1;

/** The board has a border of empty cells. */
function isFour(board, cell) {
  const stone = board[cell];
  for (let line = 0; line < 4; line++) {
    const step = STEPS[line];
    let count = 1;
    for (let at = cell + step; board[at] === stone; at += step) count++;
    for (let at = cell - step; board[at] === stone; at -= step) count++;
    if (count >= 4) return true;
  }
  return false;
}

function typed(simulations) {
  const room = 8 * simulations;
  const [first, visits, wins] = [new Int32Array(room), new Int32Array(room), new Float64Array(room)];
  const [counts, moves] = [new Uint8Array(room), new Uint8Array(room)];
  const [board, heights] = [new Uint8Array(STRIDE * (COLUMNS + 2)), new Uint8Array(COLUMNS)];
  const [path, open] = [new Int32Array(43), new Uint8Array(COLUMNS)];
  let [size, state] = [1, 1];
  for (let done = 0; done < simulations; done++) {
    board.fill(0);
    heights.fill(0);
    let node = 0, depth = 0, ply = 0, winner = 0, isInTree = true;
    while (!winner && ply < COLUMNS * ROWS) {
      let column, count = 0;
      isInTree &&= visits[node] > 0;
      if (!isInTree || !first[node]) {
        for (let each = 0; each < COLUMNS; each++) if (heights[each] < ROWS) open[count++] = each;
      }
      if (isInTree) {
        if (!first[node]) {
          first[node] = size;
          counts[node] = count;
          for (let each = 0; each < count; each++) moves[size++] = open[each];
        }
        const weight = 2 * Math.log(visits[node]), end = first[node] + counts[node];
        let best = -1;
        for (let child = first[node]; child < end && best < Infinity; child++) {
          const n = visits[child], score = n ? wins[child] / n + Math.sqrt(weight / n) : Infinity;
          if (score > best) { best = score; node = child; }
        }
        path[++depth] = node;
        column = moves[node];
      } else {
        state ^= state << 13;
        state ^= state >>> 17;
        state ^= state << 5;
        column = open[((state >>> 16) * count) >>> 16];
      }
      const cell = cellOf(column, heights[column]++);
      board[cell] = 1 + (ply++ & 1);
      if (isFour(board, cell)) winner = board[cell];
    }
    for (; depth >= 0; depth--) {
      visits[path[depth]]++;
      wins[path[depth]] += !winner ? 0.5 : winner === 2 - (depth & 1) ? 1 : 0;
    }
  }
}

async function boardgame(simulations) {
  const require = createRequire(`${process.argv[3]}/`);
  const [{ MCTSBot }, { InitializeGame }] = [require("boardgame.io/ai"), require("boardgame.io/internal")];
  const enumerate = (G) => G.heights.flatMap((height, column) => (height < ROWS ? [{ move: "drop", args: [column] }] : []));
  const game = {
    setup: () => ({ board: Array(STRIDE * (COLUMNS + 2)).fill(0), heights: Array(COLUMNS).fill(0), winner: null }),
    turn: { minMoves: 1, maxMoves: 1 },
    moves: {
      drop({ G, playerID }, column) {
        const cell = cellOf(column, G.heights[column]++);
        G.board[cell] = 1 + Number(playerID);
        if (isFour(G.board, cell)) G.winner = playerID;
      },
    },
    endIf: ({ G }) => (G.winner ? { winner: G.winner } : enumerate(G).length ? undefined : { draw: true }),
  };
  await new MCTSBot({ game, enumerate, iterations: simulations, seed: 1 }).play(InitializeGame({ game, numPlayers: 2 }), "0");
}

const [search, simulations] = process.argv[2] === "typed" ? [typed, 100_000] : [boardgame, 300];
await search(simulations);
const start = performance.now();
await search(simulations);
console.log((1000 * simulations) / (performance.now() - start));
