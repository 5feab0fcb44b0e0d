"""Hex: Red joins the top to the bottom, and Blue joins the left to the right.

It shows a picture that is no square grid. Play it with `outplay serve examples/hex.py`.
"""

import outplay

EMPTY = -1
NEIGHBOURS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))
STONES = {EMPTY: {}, 0: {"colour": "red"}, 1: {"colour": "blue"}}


class Hex(outplay.Game):
    def __init__(self, size=7):
        self.size = size
        self.board = [[EMPTY] * size for _ in range(size)]
        self.winner = EMPTY
        self.turn = 0

    def moves(self):
        for row in range(self.size):
            for column in range(self.size):
                if self.board[row][column] == EMPTY:
                    yield row, column

    def play(self, move):
        row, column = move
        self.board[row][column] = self.turn
        if self.spans_board(row, column):
            self.winner = self.turn
        self.turn = 1 - self.turn

    def spans_board(self, row, column):
        """Whether the chain through this stone touches both of its owner's sides."""
        size, chain, done, lines = self.size, [(row, column)], 0, 0
        while done < len(chain):
            row, column = chain[done]
            done += 1
            lines |= 1 << (column if self.turn else row)
            for down, across in NEIGHBOURS:
                r, c = row + down, column + across
                is_own = 0 <= r < size and 0 <= c < size and self.board[r][c] == self.turn
                if is_own and (r, c) not in chain:
                    chain.append((r, c))
        return lines == (1 << size) - 1

    def is_over(self):
        return self.winner != EMPTY

    def payoff(self, player):
        return 1 if player == self.winner else -1

    def format_move(self, move):
        return f"{chr(ord('a') + move[1])}{move[0] + 1}"

    def outplay_picture(self):
        def place(row, column):
            return row, column + row / 2  # each row lies half a cell further right

        def cell(row, column):
            return {"name": self.format_move((row, column)), **STONES[self.board[row][column]]}

        near, far, lines = -0.85, self.size - 0.15, range(self.size)
        a, b, c, d = place(near, near), place(near, far), place(far, far), place(far, near)
        return {
            "board": "hexagons",
            "cells": {place(r, c): cell(r, c) for r in lines for c in lines},
            "clicks": {move: place(*move) for move in self.moves()},
            "rows": [row + 1 for row in lines],
            "columns": [chr(ord("a") + column) for column in lines],
            "lines": [(a, b, "red"), (d, c, "red"), (a, d, "blue"), (b, c, "blue")],
            "players": [{"name": "Red", "piece": STONES[0]}, {"name": "Blue", "piece": STONES[1]}],
            "note": "Red joins the top to the bottom, and Blue the left to the right.",
        }
