"""What happened between two views of a deal of liar's dice."""

from collections.abc import Iterator

from seatview.core.text import by_side, listed, seat_name
from seatview.games.liars_dice.bids import bid_label
from seatview.games.liars_dice.text import dice_labels
from seatview.games.liars_dice.view import View


def events(before: View | None, after: View) -> Iterator[str]:
    rules, seats = after.rules, range(after.rules.seats)
    if before is None:
        if after.dice_held[0]:
            yield f"you rolled {listed(dice_labels(after.hand))}"
        yield f"dice in play: {by_side(rules, after.dice_held)}"
        yield f"to open: {seat_name(rules, after.opener)}"
    elif after.deals == before.deals:
        yield f"{seat_name(rules, before.to_move)} bid {bid_label(after.quantity, after.face)}"
    else:
        yield f"{seat_name(rules, after.caller)} called liar on {bid_label(before.quantity, before.face)}"
        cups = ((seat_name(rules, seat), dice_labels(after.shown[seat])) for seat in seats)
        yield f"shown: {', '.join(f'{name} {listed(cup)}' for name, cup in cups if cup)}"
        loser = next(seat for seat in seats if after.points[seat])
        cost = "the deal" if not rules.match else "a die" if before.dice_held[loser] > 1 else "a last die"
        verdict = "true" if loser == after.caller else "false"
        yield f"the bid was {verdict}, so {seat_name(rules, loser)} lost {cost}"
