"""The audit's check for contract rummy alone. A twin repeats the lays, so it cannot see one leak early."""

from seatview.core.contract import Finding
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Policy, find_policy, policy_stream
from seatview.engine.tables import Tables
from seatview.engine.world import World
from seatview.games.contract_rummy.actions import ADD_TO_THREE, LAY_THREE

_CHECK = "partly laid goals"


def check_lays(game: Game, policy: Policy, seed: int, deals: int) -> Finding:
    """Wherever a seat could lay a group that does not complete its goal, try every such group."""
    bot, tried = find_policy("heuristic", game), 0
    for number in range(deals):
        world, rng = World(Tables(game, 1)), policy_stream(seed, "lays", number)
        world.tables.reset(derive(seed, "lays", number), None)
        while (seat := world.to_move) is not None and not world.tables.states["deals"].item():
            for lay in (action for action in world.legal_actions() if LAY_THREE <= action < ADD_TO_THREE):
                after = world.copy()
                after.step(lay)
                if 0 not in after.view(seat).down:
                    tried += 1
                    if _others_see(after, seat) != _others_see(world, seat):
                        detail = f'In deal {number}, another seat can tell "{game.action_name(lay)}".'
                        return Finding(_CHECK, False, detail)
            world.step(bot.act(world.observe(seat), rng))
    return Finding(_CHECK, tried > 0, f"None of {tried:,} groups showed before its goal was complete.")


def _others_see(world: World, seat: int) -> list[object]:
    others = [world.observe(other) for other in range(world.game.num_seats) if other != seat]
    return [world.to_move, *(array.tobytes() for obs in others for array in obs.values())]
