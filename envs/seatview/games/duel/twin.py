"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from dataclasses import replace
from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt

_PREY = {"water": "fire", "fire": "grass", "grass": "water"}


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Deal the foe's unseen creatures again, and change a move of the foe's that is still pending."""
    hands, moves, foe = [list(hand) for hand in played.position["hands"]], list(played.moves), 1 - seat
    entered, bench = _follow(rules, hands, [move for _, move in moves], foe)
    for slot in {0, 1, 2} - entered:
        hands[foe][slot] = str(rng.choice([element for element in _PREY if element != hands[foe][slot]]))
    if len(moves) % 2 and moves[-1][0] == foe:
        choices = ["strike", "ambush", *(f"switch {slot + 1}" for slot in bench)]
        moves[-1] = foe, str(rng.choice([move for move in choices if move != moves[-1][1]]))
    return redealt(replace(played, moves=moves), rng, hands=hands)


def _follow(rules: Any, hands: list[list[str]], moves: list[str], foe: int) -> tuple[set[int], list[int]]:
    """After the finished turns: which of the foe's creatures have entered, and which it may switch to."""
    health, active, entered = [[rules.health] * 3 for _ in hands], [0, 0], {0}
    for turn in zip(moves[::2], moves[1::2], strict=False):
        for side, move in enumerate(turn):
            if move.startswith("switch"):
                active[side] = int(move[-1]) - 1
        entered.add(active[foe])
        fighters = [hand[slot] for hand, slot in zip(hands, active, strict=True)]
        for side, other in ((0, 1), (1, 0)):
            if turn[side] == "strike":
                strikes = {fighters[side]: rules.even, _PREY[fighters[side]]: rules.strong}
                health[other][active[other]] -= strikes.get(fighters[other], rules.weak)
            elif turn[side] == "ambush" and turn[other].startswith("switch"):
                health[other][active[other]] -= rules.ambush
        for side, team in enumerate(health):
            if team[active[side]] <= 0:
                active[side] = next((slot for slot in range(3) if team[slot] > 0), active[side])
        entered.add(active[foe])
    return entered, [slot for slot in range(3) if health[foe][slot] > 0 and slot != active[foe]]
