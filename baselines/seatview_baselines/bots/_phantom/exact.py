"""Exact exploitability in the phantom games, whose billions of histories are too many to walk."""

from seatview._support.console import Progress
from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.tables import Tables
from seatview.games._phantom import rules, view
from seatview.games._phantom.boards import SEATS
from seatview_baselines.bot import Ask, Measured
from seatview_baselines.bots._phantom.positions import build_graph
from seatview_baselines.bots._phantom.sequences import (
    NO_STATE,
    Layer,
    Sequence,
    best_value,
    fill_plan,
    lay_out,
)
from seatview_baselines.bots._phantom.skeletons import fill_values
from seatview_baselines.mixtures import askers_of
from seatview_baselines.solvers.tree import NoExactFigure

_PLANNING = 0.5  # the share of the progress bar that goes to asking the policy


def exploitability(game: Game, ask: Ask, report: Progress) -> Measured:
    """The mean of the two seats' best responses in the whole game."""
    spec = game.spec
    if (spec.deal, spec.step, spec.view, spec.legal) != (rules.deal, rules.step, view.view, view.legal):
        raise NoExactFigure(game, "its rules or view are not those that the phantom games' method assumes")
    tables = Tables(game, 1)
    tables.reset(0, None)
    values, information_states = best_responses(game, tables.states, ask, report)
    return Measured(sum(values) / SEATS, information_states)


def best_responses(game: Game, start: Array, ask: Ask, report: Progress) -> tuple[list[float], int]:
    """What each seat's best response earns, and the number of information states.

    Args:
        game: One of the four variants.
        start: An array of one state that is not over. Play goes on from there, as if both seats knew it.
        ask: The policy, or a mixture.
        report: Told of the progress.
    """
    graph, trees, size = build_graph(game, start), list[list[Layer]](), 0
    for seat in range(SEATS):
        trees.append(lay_out(graph.beliefs[seat], start, seat, size))
        size = max([size, *(layer.stop for layer in trees[seat])])
    sequences, total, done = Sequence.zeros(size), sum(layer.states for tree in trees for layer in tree), 0
    members = askers_of(ask)

    def passed(states: int) -> None:
        nonlocal done
        done += states
        report(_PLANNING * done / (total * len(members)), "asking the policy")

    def walked(share: float) -> None:
        report(_PLANNING + (1 - _PLANNING) * share, "best responses")

    earlier: Array | float = 0.0  # the weighted plans of a mixture's earlier members
    for number, (member, share) in enumerate(members, 1):
        for seat, layers in enumerate(trees):
            fill_plan(game, graph.beliefs[seat], start, seat, layers, sequences, member, passed)
        if len(members) > 1:
            sequences["weight"] *= share
            sequences["weight"] += earlier
            earlier = sequences["weight"].copy() if number < len(members) else 0.0
    tried = (start["placed"][0] | start["found"][0]).tolist()
    roots = [(trees[seat][0].first if trees[seat] else NO_STATE, tried[seat]) for seat in range(SEATS)]
    early = fill_values(graph, sequences, roots, walked)
    values = [best_value(sequences, layers) for layers in trees]
    values[1 - start["to_move"].item()] += early
    return values, total
