"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from dataclasses import replace
from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt, shuffle_into

_SHOWING = ("discard", "lay", "add")


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Deal again every card that was not dealt to the seat, drawn by it or turned up at the start.

    A card that another seat shows must reach it in time. Cards from the pile stay, and so do those from a
    refill, which is a shuffle of the pile by the same seed.
    """
    hands = [list(hand) for hand in played.position["hands"]]
    stock = list(played.position["stock"])
    # By seat: the hidden cards that it has had so far, the places that they came from, and its pickups.
    unseen = [[] if other == seat else list(hand) for other, hand in enumerate(hands)]
    places = [
        [(hand, index) for index in range(len(cards))] for hand, cards in zip(hands, unseen, strict=True)
    ]
    picked_up: list[list[str]] = [[] for _ in hands]
    top, depth, on_turn, waiting = stock[0], 1, played.position["first"], None

    def draw(drawer: int) -> None:
        nonlocal depth
        if drawer != seat and depth < len(stock):
            places[drawer].append((stock, depth))
            unseen[drawer].append(stock[depth])
        depth += 1

    def keep(holder: int, card: str) -> None:
        unseen[holder].remove(card)
        where, index = places[holder].pop(rng.integers(len(places[holder])))
        where[index] = card

    for mover, move in played.moves:
        verb, *words = move.split()
        if verb in ("take", "buy"):
            picked_up[mover].append(top)
        if verb == "buy":
            draw(mover)
        if verb in ("draw", "buy"):
            waiting = on_turn  # for its card, which comes after any penalty card
        elif verb in _SHOWING:
            if waiting is not None:
                draw(waiting)
            top, waiting = words[0], None
            for card in words if verb == "lay" else words[:1]:
                if card in picked_up[mover]:
                    picked_up[mover].remove(card)
                elif card in unseen[mover]:
                    keep(mover, card)
        if verb == "discard":
            on_turn = (mover + 1) % rules.seats
    if waiting is not None:
        draw(waiting)
    if played.moves and played.moves[-1][1].startswith("lay"):  # the rest of its goal may be still in hand
        layer = played.moves[-1][0]
        for card in list(unseen[layer]):
            keep(layer, card)

    free = [place for own in places for place in own] + [(stock, index) for index in range(depth, len(stock))]
    shuffle_into(free, [card for own in unseen for card in own] + stock[depth:], rng)
    fresh = redealt(played, rng, hands=hands, stock=stock)
    return replace(fresh, seed=played.seed) if depth > len(stock) else fresh
