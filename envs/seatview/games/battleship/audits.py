"""The audit's checks that a policy aims by its answers alone.

In both, the policy is seat 0, every fleet is drawn at random, and the other seat fires blindly. A test
plants a cheat through `make_tables`.
"""

from collections.abc import Callable

import numpy as np

from seatview.core import Array, driver, local, local_array
from seatview.core.base import WAIT
from seatview.core.bits import has
from seatview.core.contract import Finding
from seatview.core.rng import Rng, derive, draw_keys
from seatview.engine.game import Game
from seatview.engine.policy import Player, Policy, policy_stream
from seatview.engine.tables import Tables
from seatview.games.battleship.berths import HALF
from seatview.games.battleship.positions import launch
from seatview.games.battleship.rules import CELLS, FLAG, HIT, SEATS, SUNK
from seatview.games.battleship.worlds import Fleet, Survey, draw_fleet, take_survey

MakeTables = Callable[[Game, int], Tables]

FALSE_ALARM = 1e-5
GUESSES = 15  # fleets sampled for each shot
_REDRAWS = 50  # of a pair that came out equal; only a fleet with next to no choice stays so


def check_same_shots(
    game: Game, policy: Policy, seed: int, deals: int, make_tables: MakeTables = Tables
) -> Finding:
    """Against two different fleets, the same random stream gives the same shots until an answer differs."""
    pairs, name = 3 * deals // 2, "same shots"
    both = [random_fleets(make_tables(game, pairs), derive(seed, name)) for _ in range(2)]
    live = _move_ships(both[1], np.random.default_rng(derive(seed, name, "others")))
    players, blind = [Player(policy, game) for _ in both], policy_stream(seed, name, "blind")
    differing, compared, turn = len(live), 0, 0
    while len(live):
        turn += 1
        shots = [
            player.choose(tables, live, 0, policy_stream(seed, name, turn))
            for player, tables in zip(players, both, strict=True)
        ]
        if (apart := shots[0] != shots[1]).any():
            one, other = (game.action_name(chosen[apart][0]) for chosen in shots)
            detail = (
                f'shot {turn} was "{one}" at one fleet and "{other}" at the other, after the same answers'
            )
            return Finding(name, False, f"In pair {live[apart][0]}, {detail}.")
        compared += len(live)
        for tables in both:
            tables.play(live, shots[0])
        agree = (_answers(both[0], live) == _answers(both[1], live)).all(axis=1)
        live = _fire_blindly(both, live[agree], blind)
    return Finding(
        name,
        True,
        f"{differing:,} pairs of different fleets drew the same {compared:,} shots while answers agreed.",
    )


def check_hit_rate(
    game: Game, policy: Policy, seed: int, deals: int, make_tables: MakeTables = Tables
) -> Finding:
    """With no hit to chase, shots find the true fleet no more often than fleets sampled from the view."""
    name = "hit rate"
    tables = random_fleets(make_tables(game, 3 * deals // 2), derive(seed, name))
    player, live = Player(policy, game), tables.rows
    aim, blind, guess = (policy_stream(seed, name, purpose) for purpose in ("aim", "blind", "guess"))
    tallies = []
    while len(live):
        views = game.read_views(tables.observe(live, np.zeros_like(live))["observation"])
        shots, hunting = player.choose(tables, live, 0, aim), _is_hunting(game, views)
        cells = shots[hunting] - game.action_id("fire A1")
        covering = np.zeros(len(cells), np.int64)
        _count_covering(views[hunting], cells, draw_keys(guess, len(cells)), covering)
        tallies.append([tables.states["ship_at"][live[hunting], 1, cells] > 0, covering])
        tables.play(live, shots)
        live = _fire_blindly([tables], live, blind)

    # To a fair policy the true fleet is one more sample, so each shot hits with the chance that a fleet
    # picked from them all is there. Bernstein's inequality bounds the sum of these Bernoulli trials,
    # however few they are.
    hits, covering = np.concatenate(tallies, axis=1)
    chances, surprise = (hits + covering) / (GUESSES + 1), -np.log(FALSE_ALARM)
    excess = surprise / 3 + np.sqrt(surprise**2 / 9 + 2 * surprise * np.sum(chances * (1 - chances)))
    sampled = covering.mean() / GUESSES
    bound = sampled + excess * (GUESSES + 1) / GUESSES / len(hits)
    detail = (
        f"Of {len(hits):,} shots with no hit to chase, {hits.mean():.1%} hit; sampled fleets were on "
        f"{sampled:.1%} of those cells (bound {bound:.1%})."
    )
    return Finding(name, bool(hits.mean() <= bound), detail)


def random_fleets(tables: Tables, seed: int) -> Tables:
    """Start every game with random fleets, whatever `placement` is, and seat 0 to fire."""
    tables.reset(seed, None)
    tables.states["first"] = 0
    _redraw(tables, np.zeros((len(tables.rows), SEATS), np.int64))
    return tables


def _fire_blindly(copies: list[Tables], rows: Array, rng: np.random.Generator) -> Array:
    """Seat 1 replies with one random shot, the same in every copy. Return the rows that then go on."""
    rows = rows[~copies[0].states["done"][rows]]
    moves = copies[0].moves
    shots = moves["actions"][rows, rng.integers(moves["count"][rows])].astype(np.int64)
    for tables in copies:
        tables.play(rows, shots)
    return rows[~copies[0].states["done"][rows]]


def _redraw(tables: Tables, kept: Array) -> None:
    launch(tables.states, tables.states["places"].astype(np.int64), kept, True)
    tables.play(tables.rows, np.full(len(tables.rows), WAIT))


def _move_ships(tables: Tables, rng: np.random.Generator) -> Array:
    """Give seat 1 other fleets, and return the rows in which they differ.

    Unrelated fleets part within a few shots, so most rows keep some ships, and agree far into the game.
    """
    states, ships = tables.states, len(tables.game.rules.ships)
    before, kept = states["ship_at"][:, 1].copy(), np.full((len(states), SEATS), ships)
    same = np.ones(len(states), np.bool_)
    for _ in range(_REDRAWS):
        kept[:, 1] = np.where(same, rng.integers(ships, size=len(states)), ships)
        states["key"] = draw_keys(rng, len(states))
        _redraw(tables, kept)
        same = (states["ship_at"][:, 1] == before).all(axis=1)
        if not same.any():
            break
    return tables.rows[~same]


def _answers(tables: Tables, rows: Array) -> Array:
    """What seat 0 has been told, from the true state: a leak in the view must not end the comparison."""
    on_sink = tables.game.rules_record.on_sink
    told = ["answers"] + ["sunk_lengths"] * (on_sink != FLAG) + ["wrecks"] * (on_sink == CELLS)
    return np.hstack([tables.states[member][rows, 0] for member in told])


def _is_hunting(game: Game, views: Array) -> Array:
    """Whether there is no hit to chase, judged from the view: choosing shots by the truth would bias them."""
    answers, shots = views["answers"][:, 0], views["shots"][:, 0]
    if game.rules_record.on_sink == FLAG:
        return (shots * (answers == HIT)).max(axis=1) <= (shots * (answers == SUNK)).max(axis=1)
    return (answers >= HIT).sum(axis=1) == views["sunk_lengths"][:, 0].sum(axis=1)


@driver
def _count_covering(views: Array, cells: Array, keys: Array, covering: Array) -> None:
    survey, fleet, rng = local_array(Survey, 1)[0], local(Fleet), local(Rng)
    for row in range(len(views)):
        rng.position, cell = keys[row], cells[row]
        if take_survey(views[row], survey):
            for _ in range(GUESSES):
                draw_fleet(survey, rng, fleet)
                covering[row] += has(fleet.north, cell) if cell < HALF else has(fleet.south, cell - HALF)
