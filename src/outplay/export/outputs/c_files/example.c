/* The level "medium" plays a game against itself.
 *
 *     cc example.c $object -lm -o example
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "$name.h"

static ${name}_game *game;

static void check(int status) {
    if (status) {
        fprintf(stderr, "%s\n", ${name}_error(game));
        exit(1);
    }
}

static const char *choose(int64_t turn, int player) {
    ${name}_options options = {0};
    ${name}_result result;
    if (turn == ${NAME}_CHANCE) options.bot = "random";
    else options.level = "medium";
    options.player = player;
    check(${name}_search(game, &options, &result));
    return result.move;
}

int main(void) {
    void *memory = malloc(${NAME}_MEMORY);
    int64_t turn, is_over = 0;
    if (!(game = ${name}_open(memory, ${NAME}_MEMORY))) return 1;

    for (int ply = 0; ply < 1000 && !is_over; ply++) {
        char all[4096] = "[";
        const char *move = all;
        check(${name}_turn(game, &turn));
        if (turn != ${NAME}_EVERYONE) move = choose(turn, 0);
        else for (int player = 0; player < ${NAME}_PLAYERS; player++) {
            strncat(all, choose(turn, player), 500);
            strcat(all, player + 1 < ${NAME}_PLAYERS ? "," : "]");
        }
        printf("%d: %s\n", (int)turn, move);
        check(${name}_play(game, move));
        check(${name}_is_over(game, &is_over));
    }
    for (int player = 0; is_over && player < ${NAME}_PLAYERS; player++) {
        double payoff;
        check(${name}_payoff(game, player, &payoff));
        printf("player %d gets %g\n", player, payoff);
    }
    free(memory);
    return 0;
}
