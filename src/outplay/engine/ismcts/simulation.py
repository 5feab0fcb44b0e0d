"""One thread's simulations: determinize, descend, evaluate, back up.

Each player has a tree of their own, as in multiple-observer ISMCTS. Its nodes tell apart only what
that player has seen, so a card that is passed face down leads the others to one node.

If every deal gave the searching player their true hand, the opponents' trees would learn that hand.
So some deals redraw it too (self-determinization: Cowling, Whitehouse and Powley, 2015), and the
opponents learn from those alone. That is what lets a bluff work.
"""

from outplay.contract.hooks import CHANCE, EVERYONE
from outplay.engine.core.evaluator import SAME_POSITION
from outplay.engine.core.hashing import mixed
from outplay.engine.ismcts.config import Config
from outplay.engine.ismcts.root import Root, Tally
from outplay.engine.ismcts.selection import Decision, Selection
from outplay.engine.ismcts.tree import MISSING, Tree
from outplay.engine.ismcts.worlds import Worlds
from outplay.engine.mcts.leaf import EVALUATE, LeafEvaluator
from outplay.engine.mcts.payoffs import SeenPayoffs
from outplay.native.rules import DEAL_CHANGES_TURN, NO_VIEWER, OVER, Rules
from outplay.native.structs import Array, Struct, struct

SURVEY_DEALS = 32
LEAST_REPEATS = 2
"""Among the pairs of those deals. Hands then number a few hundred at most, and are worth a tree."""
SURVEY_MOVES = 64
ROUNDS = 3
"""Of redealing, to a public world where hands are few."""


@struct
class Simulator(Struct):
    rules: Rules
    config: Config
    worlds: Worlds
    tree: Tree
    selection: Selection
    evaluator: LeafEvaluator
    seen: SeenPayoffs
    tallies: Array[Tally]
    """Of each player's payoffs, less their luck."""
    values: Array[float]
    root: Root
    root_moves: Array[int]
    root_turn: int
    root_key: int
    viewer: int
    depth: int

    by_hand: bool
    """Whether the opponents' nodes tell their hands apart, or only what is public."""
    is_mixed: bool
    """Whether the player has something to hide by mixing their moves."""
    bluff: float
    bluffs_due: float
    keys: Array[int]
    """Room for the surveys."""

    # The simulation at hand
    is_public: bool
    luck: Array[float]
    """For each player, a network's value of the deal. The trees hold payoffs less this."""
    is_at_leaf: bool
    is_drawn: bool
    """By repetition."""
    history: int
    """A key for all that everyone has seen since the root."""
    memories: Array[int]
    """For each player, a key for their own moves."""
    decisions: Array[Decision]
    decided: int
    top: int

    # Before the first simulation

    def prepare(self) -> None:
        rules, state = self.rules, self.rules.random_state
        self.tree.clear()
        self.root.clear()
        rules.random_state = 1  # so that only the position decides
        if rules.has_secrets:
            self.worlds.prepare(rules)
        self.root_key = self.key_of(1, self.viewer, rules.has_secrets)
        self.plant_root()
        if rules.has_secrets and rules.num_players > 1:
            self.survey_hands()
            self.is_mixed |= self.root_turn >= 0 and self.has_hidden_move()
        self.evaluator.uses_evaluate = self.evaluator.kind == EVALUATE
        if (
            self.root_turn != EVERYONE
            and rules.has_evaluate
            and not self.evaluator.network.is_present
        ):
            if rules.has_secrets:
                self.worlds.draw(rules, 0)
            self.evaluator.suit(rules, self.root_moves, self.root.count, self.first_ply())
        rules.random_state = state

    def plant_root(self) -> None:
        """With its edges, while there is sure to be room for them."""
        root = self.tree.nodes[self.tree.add(self.root_key)]
        self.tree.list_edges(root, self.root_moves, self.root.count, 0)

    def survey_hands(self) -> None:
        """See whether the player has a secret, and whether hands come up again."""
        rules, keys = self.rules, self.keys
        own, other = rules.view(1, self.viewer), (self.viewer + 1) % rules.num_players
        own_repeats, other_repeats, has_secret = 0, 0, False
        for deal in range(SURVEY_DEALS):
            self.worlds.draw(rules, 1)
            at = 2 * deal
            keys[at], keys[at + 1] = rules.view(1, self.viewer), rules.view(1, other)
            has_secret |= keys[at] != own
            for earlier in range(0, at, 2):
                own_repeats += keys[earlier] == keys[at]
                other_repeats += keys[earlier + 1] == keys[at + 1]
        self.by_hand = min(own_repeats, other_repeats) >= LEAST_REPEATS
        if has_secret:
            self.bluff = self.config.bluff if self.by_hand else self.config.wide_bluff
            self.is_mixed = self.by_hand

    def has_hidden_move(self) -> bool:
        """Whether two root moves look alike to the others."""
        rules, keys = self.rules, self.keys
        self.worlds.draw(rules, 0)
        luck = rules.luck_state
        for number in range(min(self.root.count, SURVEY_MOVES)):
            rules.luck_state = luck
            rules.play(1, self.root_moves[number])
            if rules.turn(2) == OVER:
                keys[number] = number
                continue
            keys[number] = rules.view(2, NO_VIEWER)
            for earlier in range(number):
                is_other = self.root_moves[earlier] != self.root_moves[number]
                if is_other and keys[earlier] == keys[number]:
                    return True
        return False

    def first_ply(self) -> int:
        return 1 if self.rules.has_secrets else 0

    # A simulation

    def simulate(self) -> None:
        rules = self.rules
        self.bluffs_due += self.bluff
        self.is_public = self.bluffs_due >= 1
        self.bluffs_due -= self.is_public
        if rules.has_secrets:
            self.worlds.draw(rules, (ROUNDS if self.by_hand else 1) if self.is_public else 0)
            if self.evaluator.network.is_present:
                self.weigh_deal()
        ply = self.descend(self.first_ply())
        if self.is_at_leaf:
            self.evaluator.value(rules, ply, self.seen, self.values)
        elif self.is_drawn:
            for player in range(rules.num_players):
                self.values[player] = self.seen.draw(player)
        else:
            self.evaluator.read_payoffs(rules, ply, self.seen, self.values)
        if not rules.fault:
            rules.playout_length = 0
            self.depth = max(self.depth, ply - self.first_ply())
            self.back_up()

    def weigh_deal(self) -> None:
        """Deals differ far more than moves do, so a deal's value serves as a control variate."""
        rules, turn = self.rules, self.rules.turn(1)
        for player in range(0 if turn == OVER else rules.num_players):
            ply = SAME_POSITION if player else 1
            self.luck[player] = self.evaluator.network.value(rules, ply, player, turn)

    def descend(self, ply: int) -> int:
        """Play down the trees, to the end of the game or to a leaf. Returns its ply."""
        rules = self.rules
        self.history = self.decided = self.top = 0
        self.is_at_leaf = self.is_drawn = False
        for player in range(rules.num_players):
            self.memories[player] = 0
        while True:
            turn = rules.turn(ply)
            if ply == self.first_ply() and not self.is_public and turn != self.root_turn:
                rules.fail(DEAL_CHANGES_TURN)
                return ply
            self.is_drawn = turn != OVER and ply > self.first_ply() and rules.is_threefold(ply)
            if turn == OVER or self.is_drawn:
                self.is_at_leaf = False
                return ply
            self.is_at_leaf |= ply >= self.rules.max_ply - 2
            if self.is_at_leaf:
                return ply
            if turn == EVERYONE:
                seen = self.play_all(ply)
            else:
                seen = self.draw_outcome(ply) if turn == CHANCE else self.decide(ply, turn, False)
                if self.is_at_leaf or rules.fault:
                    return ply
                rules.play_once(ply, seen)
            ply += 1
            seen = rules.view(ply, NO_VIEWER) if rules.has_secrets else seen
            self.history = mixed(mixed(self.history, ply), seen)

    def draw_outcome(self, ply: int) -> int:
        rules = self.rules
        count = rules.moves(ply, 0)
        rules.weigh_chance(ply, 0, count)
        total, chosen = 0.0, 0
        for place in range(count):
            total += rules.priorities[place]
        left = rules.random_fraction() * total
        for place in range(count):
            if left >= 0:
                left, chosen = left - rules.priorities[place], place
        return rules.move_stack[chosen]

    def play_all(self, ply: int) -> int:
        """Returns a key for the joint move."""
        rules, first, joint = self.rules, self.decided, 0
        for player in range(rules.num_players):
            move = self.decide(ply, player, True)
            rules.choose(ply, player, move)
            joint += mixed(mixed(0, player), move)
        for number in range(first, self.decided):
            at = self.decisions[number]
            move = self.tree.edge(at.chosen).move
            at.others = joint - mixed(mixed(0, at.player), move)
        rules.play_all(ply, False)
        return joint

    def key_of(self, ply: int, player: int, sees_hand: bool) -> int:
        key = mixed(mixed(self.history, player), self.memories[player])
        return mixed(key, self.rules.view(ply, player)) if sees_hand else key

    def decide(self, ply: int, player: int, is_joint: bool) -> int:
        """A player's move. A node that is met for the first time is added, and ends the descent."""
        rules, tree = self.rules, self.tree
        is_own = player == self.viewer and not self.is_public
        learns = is_own or self.is_public or not self.bluff
        key = self.root_key
        if not is_own or ply > self.first_ply():
            key = self.key_of(ply, player, rules.has_secrets and (is_own or self.by_hand))
        at = self.decisions[self.decided]
        at.node, at.player, at.start, at.chance = tree.find(key), player, self.top, 0.0
        if at.node == MISSING and learns:
            tree.add(key)
            self.is_at_leaf = True
            if not is_joint:
                return 0
        moves, count = self.root_moves, self.root.count
        if key != self.root_key:
            moves = rules.move_stack
            count = rules.moves_of(ply, 0, player) if is_joint else rules.moves(ply, 0)
        if rules.fault:
            return 0
        at.end = at.start + count
        if at.node == MISSING or not tree.list_edges(tree.nodes[at.node], moves, count, at.start):
            self.is_at_leaf |= learns and not is_joint
            move = moves[rules.random_below(count)]
        else:
            move = self.select(at, is_joint, learns)
        self.memories[player] = mixed(self.memories[player], move)
        return move

    def select(self, at: Decision, is_joint: bool, learns: bool) -> int:
        rules, tree = self.rules, self.tree
        if is_joint:
            at.chosen = self.selection.by_regret(tree, rules, at)
        else:
            scale = self.tallies[at.player].deviation()
            scale = scale if scale > 0 else self.seen.span(at.player).spread()
            at.chosen = self.selection.by_ucb(tree, rules, at, scale, self.is_mixed)
        if learns:
            self.decided, self.top = self.decided + 1, at.end
        return tree.edge(at.chosen).move

    def back_up(self) -> None:
        rules, tree = self.rules, self.tree
        for player in range(rules.num_players):
            self.tallies[player].note(self.values[player] - self.luck[player])
        if self.root_turn == CHANCE and not self.is_public:
            self.root.payoffs.note(self.values[self.viewer])
        for number in range(self.decided):
            at = self.decisions[number]
            value, node = self.values[at.player] - self.luck[at.player], tree.nodes[at.node]
            if at.chance:
                self.selection.update_regrets(tree, at, value)
            if node.key == self.root_key:
                self.note_at_root(at, self.values[at.player])
            for place in range(at.start, at.end):
                tree.edge(place).available += 1
            edge = tree.edge(at.chosen)
            edge.visits += 1
            edge.total += value
            node.visits += 1

    def note_at_root(self, at: Decision, value: float) -> None:
        root, chosen = self.root, self.root.moves[at.chosen - at.start]
        root.payoffs.note(value)
        chosen.payoffs.note(value)
        if at.chance:
            for number in range(root.count):
                root.moves[number].weight += root.payoffs.count * self.selection.shares[number]
        else:
            chosen.weight += root.payoffs.count
