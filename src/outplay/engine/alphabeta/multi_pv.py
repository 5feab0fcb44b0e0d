"""Multi-PV: exact scores for several root moves, and a principal variation for each."""

from outplay.engine.core.negamax import PVTable
from outplay.engine.core.root import NO_MOVE, Line, Root
from outplay.engine.core.scores import INFINITY, Score
from outplay.native.structs import Array, Struct, struct

LONGEST_LINE = 256


@struct
class MultiPV(Struct):
    count: int
    """How many lines are wanted, the best included."""
    exact_count: int
    """How many of the best moves get their exact score."""
    top_scores: Array[Score]
    """So many of this iteration's, in falling order."""
    found: Array[Line]
    """For each root move: its line in this iteration."""
    others: Array[Line]
    """The result's lines after the best, in falling order."""
    other_count: int

    def alpha(self, root: Root, searched: int) -> Score:
        """The score that the next root move must beat to be of interest."""
        if self.exact_count >= root.count or searched < self.exact_count:
            return -INFINITY
        return self.top_scores[self.exact_count - 1]

    def note(self, root: Root, pv: PVTable, index: int, searched: int) -> None:
        """This root move has just got an exact score, after so many others."""
        if self.exact_count < root.count:
            score, place = root.moves[index].found.score, min(searched, self.exact_count - 1)
            while place > 0 and self.top_scores[place - 1] < score:
                self.top_scores[place] = self.top_scores[place - 1]
                place -= 1
            self.top_scores[place] = score
        if self.count > 1:
            line = self.found[index]
            line.moves[0], line.length = root.codes[index], min(pv.ends[1], LONGEST_LINE)
            for ply in range(1, line.length):
                line.moves[ply] = pv.moves[pv.width + ply]

    def keep(self, root: Root) -> None:
        """Take the best of the other moves whose kept scores are exact."""
        for index in range(root.count):
            self.found[index].index = NO_MOVE if index == root.line.index else index
        self.other_count = 0
        while self.other_count < self.count - 1:
            index = self.best_left(root)
            if index == NO_MOVE:
                return
            line, found = self.others[self.other_count], self.found[index]
            line.index, line.flags, line.length = index, root.moves[index].kept.flags, found.length
            for ply in range(line.length):
                line.moves[ply] = found.moves[ply]
            found.index = NO_MOVE
            self.other_count += 1

    def best_left(self, root: Root) -> int:
        best, score = NO_MOVE, -INFINITY
        for index in range(root.count):
            kept = root.moves[index].kept
            is_left = self.found[index].index != NO_MOVE and kept.iteration > 0 and kept.is_exact
            if is_left and kept.score > score:
                best, score = index, kept.score
        return best
