/* The rules and the bots of $name, exported by outplay. Link with $object and the C library's
 * mathematics (-lm).
 *
 * A game lives in a block of your memory, which must not move. There is no other state, so each
 * thread may have games of its own. A call needs up to 256 KB of stack.
 *
 * Moves and fields are JSON, in UTF-8: a tuple is an array, an Enum its name, None is null, and an
 * integer past 2**53 is a string. A text that a call gives lasts until the next call on that game,
 * to which it may be passed.
 *
 * Each call returns 0, or the code of an error. The game is then as it was.
 */
#ifndef ${NAME}_H
#define ${NAME}_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ${NAME}_PLAYERS $players
/* The turn of the dice, whose outcomes are the moves. The bot "random" rolls them. */
#define ${NAME}_CHANCE ($chance)
/* The turn at which all players choose at once. */
#define ${NAME}_EVERYONE ($everyone)
#define ${NAME}_MAX_DEPTH $max_depth

/* In bytes: enough to play, the least for a search, and a good amount. A search uses all it has. */
#define ${NAME}_LEAST_MEMORY ((size_t)$least_memory)
#define ${NAME}_SEARCH_MEMORY ((size_t)$search_memory)
#define ${NAME}_MEMORY ((size_t)$usual_memory)

enum {
    ${NAME}_OK,
    ${NAME}_ILLEGAL_MOVE,
    ${NAME}_BAD_FIELDS,
    ${NAME}_BAD_ARGUMENT,
    ${NAME}_GAME_OVER,
    ${NAME}_RULES_FAILED, /* the message names the line of the rules */
    ${NAME}_LIMIT,
    ${NAME}_UNSUPPORTED
};

typedef struct ${name}_game ${name}_game;

/* Start from all zeros, which stand for what is not given, as do "" and a NULL for the whole.
 * With no limit, a bot takes a second. */
typedef struct {
    const char *level; /* $levels */
    const char *bot;   /* $bots */
    double seconds;
    int64_t depth, nodes, simulations;
    int64_t has_seed, seed;
    int64_t player;               /* whose move is wanted, where all choose at once */
    const volatile int32_t *stop; /* once any thread sets it, the search gives its best so far */
} ${name}_options;

typedef struct {
    const char *move;
    const char *json; /* the whole result, with its line and its candidates */
    double value;     /* for the player to move: a payoff when proven, else an estimate */
    int64_t proven;
    int64_t plies_to_end; /* 0 if it is not known */
    int64_t depth, nodes, simulations;
    double seconds;
} ${name}_result;

/* A new game, in memory of any contents. NULL if that is too small. To close it, free the memory. */
${name}_game *${name}_open(void *memory, size_t size);
/* The message of the error that the last call returned. */
const char *${name}_error(const ${name}_game *game);

/* The seed picks the deal, in a game that has one. */
int ${name}_new_game(${name}_game *game, int64_t seed);
int ${name}_from_fields(${name}_game *game, const char *json);
int ${name}_fields(${name}_game *game, const char **json);
int ${name}_copy(${name}_game *target, ${name}_game *source);

int ${name}_turn(${name}_game *game, int64_t *turn);
int ${name}_is_over(${name}_game *game, int64_t *is_over);
int ${name}_payoff(${name}_game *game, int32_t player, double *payoff);

/* The legal moves: as one array, or one at a time. */
int ${name}_moves(${name}_game *game, const char **json);
int ${name}_move_count(${name}_game *game, int64_t *count);
int ${name}_move(${name}_game *game, int32_t index, const char **json);
/* Where all choose at once, each has moves of their own, and `play` takes an array of one each. */
int ${name}_moves_of(${name}_game *game, int32_t player, const char **json);
int ${name}_play(${name}_game *game, const char *json);

int ${name}_perft(${name}_game *game, int32_t depth, int64_t *count);
int ${name}_search(${name}_game *game, const ${name}_options *options, ${name}_result *result);

#ifdef __cplusplus
}
#endif

#endif
