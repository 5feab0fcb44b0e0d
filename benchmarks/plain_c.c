/* Three of the sample games as a C programmer would write them: arrays, and no bitboards.
   Built with -DKALAH, -DBREAKTHROUGH or -DREVERSI. */
#include <stdint.h>

#if defined KALAH
enum { PITS = 4, HOLES = 2 * PITS + 2 };
typedef struct { int board[HOLES], turn; } Game;
static const Game START = {{3, 3, 3, 3, 0, 3, 3, 3, 3, 0}, 0};

static int seeds_on_side(const Game *game, int player) {
    int total = 0;
    for (int pit = 0; pit < PITS; pit++) total += game->board[player * (PITS + 1) + pit];
    return total;
}

static int is_over(const Game *game) { return !seeds_on_side(game, 0) || !seeds_on_side(game, 1); }

static int list_moves(const Game *game, int *moves) {
    int count = 0;
    for (int pit = 0; pit < PITS; pit++)
        if (game->board[game->turn * (PITS + 1) + pit]) moves[count++] = pit;
    return count;
}

static void play(Game *game, int pit) {
    int *board = game->board, first = game->turn * (PITS + 1), store = first + PITS;
    int hole = first + pit, seeds = board[hole];
    board[hole] = 0;
    while (seeds) {
        hole = (hole + 1) % HOLES;
        if (hole != (store + PITS + 1) % HOLES) board[hole]++, seeds--;
    }
    if (hole == store) return;
    if (first <= hole && hole < store && board[hole] == 1 && board[2 * PITS - hole]) {
        board[store] += board[2 * PITS - hole] + 1;
        board[hole] = board[2 * PITS - hole] = 0;
    }
    game->turn ^= 1;
}

#elif defined BREAKTHROUGH
enum { ROWS = 5, COLUMNS = 4 };
typedef struct { int8_t board[ROWS * COLUMNS], turn; } Game;
static const Game START = {{1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1}, 0};

static int has_won(const Game *game, int me) {
    int has_enemy = 0, goal = me > 0 ? (ROWS - 1) * COLUMNS : 0;
    for (int column = 0; column < COLUMNS; column++)
        if (game->board[goal + column] == me) return 1;
    for (int cell = 0; cell < ROWS * COLUMNS; cell++) has_enemy |= game->board[cell] == -me;
    return !has_enemy;
}

static int is_over(const Game *game) { return has_won(game, 1) || has_won(game, -1); }

static int list_moves(const Game *game, int *moves) {
    int count = 0, me = 1 - 2 * game->turn;
    for (int cell = 0; cell < ROWS * COLUMNS; cell++)
        for (int side = -1; side <= 1 && game->board[cell] == me; side++) {
            int column = cell % COLUMNS + side, target = cell + me * COLUMNS + side;
            if (column < 0 || column >= COLUMNS) continue;
            if (!game->board[target] || (side && game->board[target] == -me))
                moves[count++] = cell << 8 | target;
        }
    return count;
}

static void play(Game *game, int move) {
    game->board[move & 255] = game->board[move >> 8];
    game->board[move >> 8] = 0;
    game->turn ^= 1;
}

#elif defined REVERSI
enum { N = 6, PASS = -1 };
typedef struct { int8_t grid[N][N], mover; } Game;
static const Game START = {{[2] = {0, 0, -1, 1}, [3] = {0, 0, 1, -1}}, 1};
static const int STEPS[8][2] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}};

static int run_length(const Game *game, int row, int column, const int *step, int disc) {
    for (int length = 0;; length++) {
        row += step[0], column += step[1];
        if (row < 0 || row >= N || column < 0 || column >= N || !game->grid[row][column]) return 0;
        if (game->grid[row][column] == disc) return length;
    }
}

static int placements(const Game *game, int disc, int *moves) {
    int count = 0;
    for (int cell = 0; cell < N * N; cell++)
        for (int way = 0; way < 8 && !game->grid[cell / N][cell % N]; way++)
            if (run_length(game, cell / N, cell % N, STEPS[way], disc)) {
                moves[count++] = cell;
                break;
            }
    return count;
}

static int is_over(const Game *game) {
    int moves[N * N];
    return !placements(game, 1, moves) && !placements(game, -1, moves);
}

static int list_moves(const Game *game, int *moves) {
    int count = placements(game, game->mover, moves);
    if (!count) moves[count++] = PASS;
    return count;
}

static void play(Game *game, int move) {
    int row = move / N, column = move % N;
    for (int way = 0; way < 8 && move != PASS; way++)
        for (int far = run_length(game, row, column, STEPS[way], game->mover); far; far--)
            game->grid[row + far * STEPS[way][0]][column + far * STEPS[way][1]] = game->mover;
    if (move != PASS) game->grid[row][column] = game->mover;
    game->mover = -game->mover;
}
#endif

enum { MOST_MOVES = 64 };

static int64_t count_lines(const Game *game, int depth) {
    if (!depth) return 1;
    if (is_over(game)) return 0;
    int moves[MOST_MOVES], count = list_moves(game, moves);
    int64_t lines = 0;
    for (int place = 0; place < count; place++) {
        Game child = *game;
        play(&child, moves[place]);
        lines += count_lines(&child, depth - 1);
    }
    return lines;
}

int perft(int depth) { return (int)count_lines(&START, depth); }

/* Gives the moves that were made, so that no work can be left out. */
int playouts(int games) {
    uint64_t state = 1;
    int moves[MOST_MOVES], made = 0;
    while (games--)
        for (Game game = START; !is_over(&game); made++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            play(&game, moves[(state >> 32) * list_moves(&game, moves) >> 32]);
        }
    return made;
}
