"""The options of hold'em, and the actions and bounds that follow from them."""

import re
from typing import Annotated

import numpy as np

from seatview.core import MAX_SEATS, InvalidInput, OneOf, Setup, Whole, Wholes, WideRules, cards

LIMIT, NO_LIMIT = range(2)
SMALL_BLIND, BIG_BLIND = range(2)
PREFLOP, FLOP, TURN, RIVER = range(4)
ROUNDS = 4
FOLD, CALL, RAISE = 1, 2, 3  # without a limit, `RAISE` is the first of the sizes, and `all in` follows them

LIMIT_BETS = (1, 1, 2, 2)  # by round, in big blinds
MOST_LIMIT_RAISES = 4  # in a round, the opening bet among them and the blinds aside
MOST_CHIPS = 1_000_000  # six such stacks still fit an Amount
MOST_SIZES = 8
MOST_MOVES = 256  # enough for any stacks, if no raise is under 10% of the pot
_USUAL_RAISES = (50, 100)
_SYNONYMS = {"check": "call", "bet": "raise", "all-in": "allin"}


class Chips(Wholes):
    dtype = np.int32


class Rules(WideRules):
    seats: Annotated[int, Whole(2, 2, MAX_SEATS, "How many play.")]
    betting: Annotated[int, OneOf(("limit", "no_limit"), "Raises of a fixed size, or up to the whole stack.")]
    blinds: Annotated[list[int], Chips((1, 2), 1, MOST_CHIPS, 2, "The small blind and the big blind.")]
    stack: Annotated[
        list[int], Chips((200,), 1, MOST_CHIPS, MAX_SEATS, "The chips of every seat, or of each in turn.")
    ]
    raises: Annotated[
        list[int],
        Wholes(_USUAL_RAISES, 1, 1000, MOST_SIZES, "For no limit, in percent of the pot after the call."),
    ]


def stacks(rules: Rules) -> list[int]:
    """What each seat starts with."""
    given = list(filter(None, rules.stack))
    return given * rules.seats if len(given) == 1 else given


def sizes(rules: Rules) -> list[int]:
    return list(filter(None, rules.raises))


def action_names(rules: Rules) -> list[str]:
    if rules.betting == LIMIT:
        return ["fold", "call", "raise"]
    return ["fold", "call", *(f"raise {size}%" for size in sizes(rules)), "all in"]


def tidy(text: str) -> str:
    """Also reads `check` as `call`, `bet` as `raise`, and `all-in`."""
    return re.sub("^(check|bet|all-in)", lambda word: _SYNONYMS[word[0]], cards.tidy(text))


def most_staked(rules: Rules) -> int:
    """The most that a seat can put in, whether or not anyone can call it."""
    if rules.betting == NO_LIMIT:
        return max(stacks(rules))
    return min(max(stacks(rules)), rules.blinds[BIG_BLIND] * (1 + MOST_LIMIT_RAISES * sum(LIMIT_BETS)))


def most_raises(rules: Rules) -> int:
    """A bound on the bets and raises of a round."""
    return MOST_LIMIT_RAISES if rules.betting == LIMIT else most_moves(rules)


def most_moves(rules: Rules) -> int:
    """A bound on the moves of a deal: a turn for each seat in each round, and the answers to each raise."""
    turns, others = ROUNDS * rules.seats, rules.seats - 1
    if rules.betting == LIMIT:
        return turns + ROUNDS * MOST_LIMIT_RAISES * others
    answers_to_all_ins = min(len(set(stacks(rules))), others) * others
    last_answers = rules.seats  # a seat folds, or calls for less, only once
    return turns + answers_to_all_ins + last_answers + _most_full_answers(rules)


def _most_full_answers(rules: Rules) -> int:
    """How often raises by percent can be called or raised in full, before the pot holds every chip."""
    chips, percent = sum(stacks(rules)), min(sizes(rules))

    def grown(pot: int, answers: int) -> int:
        return pot + (1 + answers) * max(rules.blinds[BIG_BLIND], pot * percent // 100)

    least_pots = [0]  # after so many answers
    while least_pots[-1] <= chips and len(least_pots) <= MOST_MOVES:
        latest = enumerate(reversed(least_pots[1 - rules.seats :]), 1)
        least_pots.append(min(grown(pot, answers) for answers, pot in latest))
    return len(least_pots) - 2


def setup(rules: Rules) -> Setup:
    _check(rules)
    *others, _deepest = sorted(min(stack, most_staked(rules)) for stack in stacks(rules))
    points, resolved = (-others[-1], sum(others)), {"stack": stacks(rules)}
    return Setup(rules.seats, rules.seats, action_names(rules), points, net_points=True, resolved=resolved)


def _check(rules: Rules) -> None:
    (small, big), chips = rules.blinds, stacks(rules)
    if small > big:
        given = list(filter(None, rules.blinds))
        raise InvalidInput(f"blinds must be the small blind and then the big one, as (1, 2) is, not {given}.")
    if len(chips) != rules.seats:
        raise InvalidInput(f"stack must be one figure, or one for each of {rules.seats} seats, not {chips}.")
    if rules.seats == 2 and min(chips) <= small:
        raise InvalidInput(
            f"With two seats, a stack of {min(chips):,} leaves nobody a move: each stack must be more than "
            f"the small blind of {small:,}."
        )
    if rules.betting == LIMIT and tuple(sizes(rules)) != _USUAL_RAISES:
        raise InvalidInput('raises needs betting="no_limit": with a limit, the blinds fix every raise.')
    if len(set(sizes(rules))) < len(sizes(rules)):
        raise InvalidInput(f"raises must differ from each other, and {sizes(rules)} do not.")
    if most_moves(rules) > MOST_MOVES:
        raise InvalidInput(
            f"With raises of {min(sizes(rules))}% and these stacks, a deal could outlast the {MOST_MOVES} "
            "moves that a view holds. Raises of 10% or more suit any stacks."
        )


def stake(rules: Rules) -> tuple[str, int]:
    return "big blind", rules.blinds[BIG_BLIND]
