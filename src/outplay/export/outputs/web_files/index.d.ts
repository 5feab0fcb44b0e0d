/** A tuple is an array, an Enum its name, None is null, and an integer past 2**53 is a string. */
export type Move = $move;

/** The attributes of the position. Those that play never changes may be left out. */
export interface Fields {
$fields
  [other: string]: unknown;
}

export type Level = $levels;
export type Bot = $bots;

/** The turn of the dice, whose outcomes are the moves. `search({ bot: "random" })` rolls them. */
export const CHANCE: $chance;
/** The turn at which all players choose at once. */
export const EVERYONE: $everyone;

export interface SearchOptions {
  /** A level counts its work, so it needs no limit. It may be given `seconds` too. */
  level?: Level;
  /** By default "auto". With no limit it takes one second. */
  bot?: Bot;
  seconds?: number;
  depth?: number;
  nodes?: number;
  simulations?: number;
  /** With a seed and no clock, a search is repeatable. */
  seed?: number | bigint;
  /** Whose move is wanted, where all choose at once. */
  player?: number;
  /** Ends the search at once. It then gives its best move so far. */
  signal?: AbortSignal;
  onProgress?: (result: Result) => void;
}

export interface Candidate {
  move: Move;
  /** Infinity, "at_most", for a move that the search never reached. */
  value: number;
  bound: "exact" | "at_least" | "at_most";
  visits: number;
  /** From ISMCTS: how often its strategy plays this move. */
  probability: number | null;
}

export interface Result {
  move: Move;
  /** For the player to move: a payoff when proven, else an estimate. */
  value: number;
  proven: boolean;
  plies_to_end: number | null;
  /** The expected continuation, starting with `move`. */
  line: Move[];
  /** One for each legal move, in their order. */
  candidates: Candidate[];
  /** From "solve": between which payoffs the true value lies. */
  bounds: [number, number] | null;
  depth: number;
  nodes: number;
  simulations: number;
  seconds: number;
}

/** What each call throws. The game is then as it was. */
export interface GameError extends Error {
  code: "ILLEGAL_MOVE" | "BAD_FIELDS" | "BAD_ARGUMENT" | "GAME_OVER" | "RULES_FAILED" | "LIMIT" | "UNSUPPORTED";
}

export interface Game {
  /** A player, counted from 0, or CHANCE or EVERYONE. */
  readonly turn: number;
  isOver(): boolean;
  payoff(player: number): number;
  /** Empty once the game is over. Where all choose at once, say whose moves are wanted. */
  moves(player?: number): Move[];
  /** The game's own `format_move` for each of those, or null if it has none. */
  labels(player?: number): string[] | null;
  /** Where all choose at once, it takes a list of their moves, by seat. */
  play(move: $played): void;
  copy(): Game;
  fields(): Fields;
  /** The same, so that `JSON.stringify(game)` saves it. */
  toJSON(): Fields;
  /**
   * What `outplay_picture` gives, with each dict as `{ entries }`, or null if there is none. For a
   * viewer, `outplay_view_picture` comes first. Nothing is covered: see `scrambled`.
   */
  picture(viewer?: number): unknown;
  /** The same for `__str__` and `outplay_view`, in a game that has no picture. */
  text(viewer?: number): string | null;
  /**
   * A copy with any of the hidden items in each place that the viewer cannot see. It is for drawing,
   * not for play: what differs between the drawings of many such copies is a secret.
   */
  scrambled(viewer: number, options?: { seed?: number | bigint }): Game;
  /** The number of move sequences of this length. It runs on the caller's thread. */
  perft(depth: number): number;
  /** It runs in a worker. Searches that are asked for together take turns. */
  search(options?: SearchOptions): Promise<Result>;
}

export interface Rules {
  name: string;
  numPlayers: number;
  levels: Level[];
  bots: Bot[];
  /** The seed picks the deal, in a game that has one. */
  newGame(options?: { seed?: number | bigint }): Game;
  /** The seed is for a game that draws random numbers in play. */
  fromFields(fields: Fields, options?: { seed?: number | bigint }): Game;
  /** Ends all searches, and frees the worker's memory until the next. */
  close(): void;
}

export interface LoadOptions {
  /** Where game.wasm is, or its contents, if it has been moved. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
  /** For searches. */
  memoryMb?: number;
}

export function load(options?: LoadOptions): Promise<Rules>;
