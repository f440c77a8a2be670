"""Who sits where. A role, such as "opponent", stands for a policy, and a seating has one for each place."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from seatview.core import Array
from seatview.engine.game import Game

POLICY, OPPONENT, PARTNER = "policy", "opponent", "partner"


@dataclass(frozen=True)
class Lineup:
    seatings: Sequence[Sequence[str]]
    """A place is a side. With a partner, or in a cooperative game, it is a seat."""
    tested: Sequence[tuple[int, ...]] = ()
    """For each seating, the places of the policies under test; by default all places. Seatings with the same
    places are a group. Within it the untested places get the same random streams, so that their luck cancels.
    """

    def group(self, seating: int) -> tuple[int, ...]:
        return self.tested[seating] if self.tested else tuple(range(len(self.seatings[seating])))


def count_places(game: Game) -> int:
    """How many policies a seating has, without a partner."""
    return game.num_seats if game.traits.cooperative else game.num_sides


def in_each_place(own: str, others: str, places: int) -> list[list[str]]:
    """Seating k has one role in place k, and the other in all the rest."""
    return [[own if place == taken else others for place in range(places)] for taken in range(places)]


def beside_partner(game: Game, seatings: Sequence[Sequence[str]], roles: Collection[str]) -> list[list[str]]:
    """From seatings by side, those by seat: in each round these roles take the next seat of their sides."""
    sides, seats = game.num_sides, range(game.num_seats)
    return [
        [
            PARTNER if seating[seat % sides] in roles and seat // sides != turn else seating[seat % sides]
            for seat in seats
        ]
        for turn in range(game.num_seats // sides)
        for seating in seatings
    ]


def both_beside_partner(game: Game, seatings: Sequence[Sequence[str]], roles: Collection[str]) -> Lineup:
    """The same for two roles that are compared, so that the partner's luck is the same for both."""
    by_seat = beside_partner(game, seatings, roles)
    return Lineup(
        by_seat, [tuple(seat for seat, role in enumerate(each) if role in roles) for each in by_seat]
    )


def over_rounds(figures: Array, seatings: int) -> Array:
    """[deal, seating, side] by side again: the mean over the rounds of `beside_partner`, if it has any."""
    deals, played, sides = figures.shape
    return figures if played == seatings else figures.reshape(deals, -1, seatings, sides).mean(axis=1)
