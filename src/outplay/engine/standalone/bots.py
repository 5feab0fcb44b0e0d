"""Which searches each bot runs. It follows `bots/`, and each export is compared with that."""

import math

from outplay.contract.hooks import CHANCE
from outplay.engine.core import search as trouble
from outplay.engine.standalone import manifest, phrases
from outplay.engine.standalone.depth_first import DepthFirst
from outplay.engine.standalone.information_sets import InformationSets
from outplay.engine.standalone.json.text import LIMIT, RULES_FAILED, UNSUPPORTED
from outplay.engine.standalone.manifest import MAX_PLY, NONE, Bot, Plan
from outplay.engine.standalone.sampling import Sampler
from outplay.engine.standalone.task import Task
from outplay.native.rules import MET_CHANCE, NO_VIEWER, SUM_VARIES
from outplay.native.structs import Struct, copy_struct, struct


@struct
class Thinker(Struct):
    task: Task
    bot: Bot
    """With the limits of this search."""
    plan: Plan
    tree: DepthFirst
    sampler: Sampler
    information_sets: InformationSets

    def think(self) -> None:
        task, bot, program = self.task, self.bot, self.task.game[0].program
        task.guess_kind()
        task.has_network = bot.has_network
        if bot.shortlist != NONE and task.turn != CHANCE:
            self.keep_shortlist()
        if bot.kind == manifest.AUTO and task.findings.count == 1 and not self.has_count_limit():
            task.limits[0].seconds *= task.manifest.forced_move_share
        if task.fault:
            return
        if bot.kind == manifest.RANDOM or (task.turn == CHANCE and not program.is_open):
            self.draw_lots()
        elif not program.is_open:
            self.determinize()
        elif bot.kind == manifest.SAMPLE or (
            bot.kind == manifest.AUTO and bot.simulations and not self.limits_tree()
        ):
            self.sample()
        elif bot.kind == manifest.DUEL:
            if not task.has_chance and program.counts_draws and not program.has_plain_payoffs:
                task.probe(1)
            if task.has_chance:
                task.fault = MET_CHANCE
            elif not task.fault:
                self.attempt()
        else:
            if self.always_probes() or task.is_duel() or program.counts_draws:
                task.probe(task.manifest.probe_games)
            self.by_kind()

    def limits_tree(self) -> bool:
        return self.bot.depth != 0 or self.bot.nodes != 0

    def has_count_limit(self) -> bool:
        return self.limits_tree() or self.bot.simulations != 0

    def can_sample(self) -> bool:
        return self.bot.simulations != 0 or not self.limits_tree()

    def always_probes(self) -> bool:
        kind = self.bot.kind
        return (
            self.can_sample() if kind == manifest.AUTO else kind in (manifest.LEVEL, manifest.SOLVE)
        )

    def keep_shortlist(self) -> None:
        task, found, game = self.task, self.task.findings, self.task.game[0]
        game.rules.random_state = task.first_state(task.seed, 0)
        count, found.chosen_count = game.call(self.bot.shortlist, 0), 0
        for place in range(found.count):
            index = 0
            while index < count and game.rules.move_stack[index] != found.candidates[place].move:
                index += 1
            if index < count:
                found.chosen[found.chosen_count] = place
                found.chosen_count += 1
        if not found.chosen_count:
            found.choose_all()
        task.fault, found.best = game.rules.fault, found.chosen[0]

    def draw_lots(self) -> None:
        task, found, rules = self.task, self.task.findings, self.task.game[0].rules
        key = rules.view(0, NO_VIEWER) if rules.has_secrets else rules.key(0)
        rules.random_state = task.first_state(task.seed, key ^ task.player)
        index = rules.random_below(found.chosen_count)
        if task.turn == CHANCE:
            count, total = rules.moves(0, 0), 0.0
            rules.weigh_chance(0, 0, count)
            for place in range(count):
                total += rules.priorities[place]
                if rules.random_fraction() * total < rules.priorities[place]:
                    index = place
        task.fault, found.best = rules.fault, found.chosen[index]

    def sample(self) -> None:
        self.sampler.start(self.task, self.bot.sampling, self.task.seed)
        self.sampler.grow(self.task, self.bot.simulations, 0.0)

    def determinize(self) -> None:
        """A simulation adds a node, so that limit serves too."""
        task, bot, limit = self.task, self.bot, self.bot.simulations
        if bot.kind == manifest.LEVEL:
            limit = max(limit, task.manifest.simulations_a_move * task.findings.chosen_count)
        elif bot.nodes:
            limit = min(limit, bot.nodes) if limit else bot.nodes
        if bot.depth and not limit and bot.seconds < 0:
            task.writer[0].text[0].fail(UNSUPPORTED, phrases.NO_DEPTH)
        else:
            self.information_sets.start(task, bot.sampling, bot.plan.skill.slack)
            self.information_sets.grow(task, limit)

    def by_kind(self) -> None:
        """Start again each time that the game proves to be of another kind."""
        task = self.task
        while not task.fault:
            self.attempt()
            if task.fault == MET_CHANCE and not task.has_chance:
                task.has_chance, task.fault = True, 0
            elif task.fault == SUM_VARIES and self.tree.address and not task.endings.sum_varies():
                copy_struct(task.endings, self.tree.search().payoffs.seen)
                task.fault = 0 if task.endings.sum_varies() else SUM_VARIES
            else:
                return

    def attempt(self) -> None:
        bot, plan, task = self.bot, self.plan, self.task
        copy_struct(plan, bot.plan_with_depth if bot.depth else bot.plan)
        plan.depth, plan.nodes, self.tree.address = bot.depth, bot.nodes, 0
        if bot.kind == manifest.AUTO:
            self.prove_or_sample()
        elif bot.kind == manifest.LEVEL:
            self.play_level()
        elif bot.kind == manifest.SOLVE:
            self.solve()
        elif bot.needs_rivalry and task.game[0].rules.num_players == 2 and not task.is_rivalry():
            task.fault = SUM_VARIES
        elif bot.kind == manifest.DUEL:
            plan.leaps &= task.limits[0].seconds == math.inf
            self.search_or_fail(self.alphabeta() if bot.search == NONE else bot.search)
        elif bot.kind == manifest.PRUNING:
            self.search_or_fail(self.alphabeta() if task.is_duel() else manifest.EXPECTIMAX)
        else:
            self.search_or_fail(manifest.MAXN)

    def alphabeta(self) -> int:
        is_learned = self.task.has_network and self.plan.uses_network
        is_selective = is_learned or self.task.game[0].program.is_selective
        return manifest.SELECTIVE if is_selective else manifest.ALPHABETA

    def suited(self) -> int:
        task = self.task
        if task.is_duel():
            return self.alphabeta()
        is_alone = task.game[0].rules.num_players == 1
        return manifest.EXPECTIMAX if task.is_rivalry() or is_alone else manifest.MAXN

    def search_tree(self, kind: int) -> bool:
        """False if it cannot take the game, or the export did not foresee this kind of game."""
        if not self.task.has(kind):
            return False
        self.tree.start(self.task, kind, self.plan)
        return self.go_on()

    def go_on(self) -> bool:
        self.tree.go_on(self.task)
        why = self.tree.search().trouble
        if why == trouble.OUT_OF_BOUNDS:
            self.task.writer[0].text[0].fail(RULES_FAILED, phrases.OUT_OF_BOUNDS)
        return why != trouble.CHAIN_TOO_LONG

    def search_or_fail(self, kind: int) -> None:
        if not self.search_tree(kind):
            self.fail_without_tree()

    def fail_without_tree(self) -> None:
        reason = phrases.CHAIN_TOO_LONG if self.tree.address else phrases.UNFORESEEN
        self.task.writer[0].text[0].fail(LIMIT, reason)

    def has_failed(self) -> bool:
        return self.task.fault != 0 or self.task.writer[0].text[0].status != 0

    def is_too_long(self) -> bool:
        search = self.tree.search()
        is_at_limit = search.root.completed_depth == MAX_PLY and not search.is_settled()
        return is_at_limit or search.trouble == trouble.LINE_TOO_LONG

    def solve(self) -> None:
        task = self.task
        if task.is_duel() and task.endings.count and task.game[0].program.suits_solver:
            self.search_or_fail(manifest.SOLVER)
            if self.has_failed() or not self.is_too_long():
                return
        self.search_or_fail(self.suited())
        if not self.has_failed() and self.is_too_long() and not task.findings.is_proven:
            task.writer[0].text[0].fail(LIMIT, phrases.LINE_TOO_LONG)

    def prove_or_sample(self) -> None:
        task, plan, limits = self.task, self.plan, self.task.limits[0]
        only_proves = self.can_sample() and not task.has_estimates()
        plan.quiescence = plan.prunes_root = plan.uses_network = not only_proves
        plan.strict_depth = plan.depth != 0
        if not plan.samples and not only_proves and not plan.depth:
            plan.samples = task.manifest.usual_samples
        if only_proves:
            usual, informed = task.manifest.solver_share, task.manifest.informed_solver_share
            is_informed = task.has_network or task.game[0].rules.has_priors
            limits.phase_seconds = limits.seconds * (informed if is_informed else usual)
        has_searched = self.search_tree(self.suited())
        limits.phase_seconds, search = math.inf, self.tree.search()
        if has_searched and only_proves and not self.has_failed() and search.root.outcome:
            has_searched = self.go_on()
        if self.has_failed():
            return
        if not has_searched:
            task.findings.nodes = 0
            if self.can_sample() or self.bot.seconds >= 0:
                self.sample()
            else:
                self.fail_without_tree()
            return
        is_final = not only_proves or search.is_settled() or search.root.outcome > 0
        if is_final or task.findings.is_proven or limits.is_up():
            return
        if self.tree.keep_safe_moves(task):
            for place in range(task.findings.count):
                task.findings.candidates[place].visits = 0
            self.sample()

    def play_level(self) -> None:
        task, plan, found, skill = self.task, self.plan, self.task.findings, self.plan.skill
        skill.random_state = task.state_for_position()
        if self.bot.shortlist == NONE:
            found.choose_all()
        skill.shuffle(found.chosen, found.chosen_count)
        if task.turn != CHANCE:
            has_estimates, depth = task.has_estimates(), skill.depth()
            plan.depth, plan.quiescence = depth if found.chosen_count > 1 else 1, has_estimates
            plan.prunes_root, plan.uses_network = has_estimates and not skill.slack, has_estimates
            if not self.search_tree(self.suited()):
                found.nodes = 0
            elif self.is_seen_enough():
                return
        least = task.manifest.simulations_a_move * found.chosen_count
        self.sampler.start(task, self.bot.sampling, skill.random_state)
        self.sampler.grow(task, max(self.bot.simulations, least), skill.slack)

    def is_seen_enough(self) -> bool:
        task = self.task
        if self.has_failed() or task.has_estimates() or self.tree.search().root.outcome:
            return True
        return self.tree.keep_safe_moves(task) <= 1 or task.limits[0].is_up()
