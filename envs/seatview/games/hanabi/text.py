"""Hanabi as text, and the events of a seat's history."""

from collections.abc import Iterator

from seatview.core import NONE, has, members
from seatview.core.text import agent_name, listed, plural, seat_name
from seatview.games.hanabi.actions import MISPLAYED, SHOWN, TOUCHED, names
from seatview.games.hanabi.cards import COLOR_LABELS, COLOR_NAMES, LABELS
from seatview.games.hanabi.hints import values_at
from seatview.games.hanabi.positions import position
from seatview.games.hanabi.rules import State
from seatview.games.hanabi.view import View


def turns_taken(view: View) -> int:
    return sum(map(bool, view.moves))


def mover_of(view: View, turn: int) -> int:
    return (view.first + turn) % view.rules.seats


def move_text(view: View, turn: int) -> str:
    """Such as `you played R1 from place 2`, or `partner told you red: places 1 3`."""
    rules, mover, result = view.rules, mover_of(view, turn), view.results[turn]
    verb, number, *named = names(rules)[view.moves[turn] - 1].split()
    who = seat_name(rules, mover)
    if verb == "hint":
        target = seat_name(rules, (mover + int(number)) % rules.seats)
        what = f"{named[0]}s" if named[0].isdigit() else COLOR_NAMES[COLOR_LABELS.index(named[0])]
        places = [str(place + 1) for place in members(result - TOUCHED)]
        return f"{who} told {target} {what}: place{'s' * (len(places) > 1)} {listed(places)}"
    if result >= MISPLAYED:
        return f"{who} misplayed {LABELS[result - MISPLAYED]} from place {number}"
    return f"{who} {verb}ed {LABELS[result - SHOWN]} from place {number}"


def still_open(view: View, seat: int, place: int) -> tuple[str, str]:
    """The colours and the ranks that the hints allow this card, such as `RYB` and `12`."""
    colors = "".join(COLOR_LABELS[color] for color in members(values_at(view.colors[seat], place)))
    return colors, "".join(str(rank + 1) for rank in members(values_at(view.ranks[seat], place)))


def is_told(view: View, seat: int, place: int) -> bool:
    return has(view.told_color[seat] | view.told_rank[seat], place)


def discarded(view: View) -> list[int]:
    return [card for card, times in enumerate(view.discards) for _ in range(times)]


def stock_text(view: View) -> str:
    if view.stock or view.done:
        return plural(view.stock, "card")
    return f"empty, {plural(view.last_turns, 'turn')} left"


def _cards(view: View, seat: int) -> list[str]:
    return [LABELS[card] for card in view.hands[seat - 1][: view.held[seat]]]


def _hand(view: View, seat: int) -> str:
    cards = _cards(view, seat) if seat else ["??"] * view.held[seat]
    known = ["/".join(still_open(view, seat, place)) for place in range(view.held[seat])]
    places = (
        f"{place + 1}: {card} ({known[place]}){'*' * is_told(view, seat, place)}"
        for place, card in enumerate(cards)
    )
    return ", ".join(places) or "none"


def describe(view: View) -> str:
    rules = view.rules
    fireworks = (f"{COLOR_LABELS[color]}{view.fireworks[color]}" for color in range(rules.colors))
    lines = [
        *(f"Turn {turn + 1}: {move_text(view, turn)}" for turn in range(turns_taken(view))),
        f"Fireworks: {listed(fireworks)}",
        f"Discards: {listed(LABELS[card] for card in discarded(view))}",
        f"Hints: {view.hints} of {rules.hints}. Lives: {view.lives}. Stock: {stock_text(view)}.",
        "Hands, oldest card first, with what the hints leave open (* if one touched the card):",
        *(f"  {seat_name(rules, seat)}: {_hand(view, seat)}" for seat in (*range(1, rules.seats), 0)),
    ]
    if view.to_move != NONE:
        lines.append(f"To move: {seat_name(rules, view.to_move)}")
    return "\n".join(lines)


def reveal(state: State) -> str:
    cards = position(state)
    hands = [f"{agent_name(seat)}: {listed(hand)}" for seat, hand in enumerate(cards["hands"])]
    return "\n".join([*hands, f"Stock, top first: {listed(cards['stock'])}"])


def events(before: View | None, after: View) -> Iterator[str]:
    rules = after.rules
    if before is None:
        for seat in range(1, rules.seats):
            yield f"{seat_name(rules, seat)} holds {listed(_cards(after, seat))}"
        return
    mover = before.to_move
    yield move_text(after, turns_taken(before))
    if after.lives < before.lives:
        yield f"lives left: {after.lives}"
    if after.stock < before.stock:
        yield f"{seat_name(rules, mover)} drew {_cards(after, mover)[-1] if mover else 'a card'}"
        if not after.stock and not after.done:
            yield "the stock is empty, so each seat has one more turn"
