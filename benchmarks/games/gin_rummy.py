"""Gin rummy's match-ups, and contests with OpenSpiel's simple bot."""

from typing import Any

import numpy as np
import pyspiel

import seatview
import seatview_baselines as baselines
from benchmarks.plan import SEED, CrossTable, Experiment, Exploit, Matchup, Plan
from seatview_baselines.arena.intervals import mean_interval, share_interval

GAME, MATCH = "gin_rummy", "gin_rummy(match=True)"
FAST = "learned", "hard", "medium", "challenge", "easy", "random"
VARIANTS = "oklahoma=True", "reward=points", "oklahoma=True, match=True", "knock=5, match=True"


DEALS = 2500

# OpenSpiel's actions: a card for dealing or discarding it, then these.
PEER_CARDS = [rank + suit for suit in "SCDH" for rank in "A23456789TJQK"]
PEER_MOVES = {"take": 52, "draw": 53, "pass": 54, "knock": 55}
_PEER_WORDS = {action: word for word, action in PEER_MOVES.items()}


def play_against_simple_bot(env: Any, peer: Any, policy: Any, pack: list[int], seat: int, rng: Any) -> None:
    """Play one deal in both libraries at once, up to the knock. Ours judges it; theirs informs their bot."""
    labels, game = [PEER_CARDS[card] for card in pack], env.game
    env.reset(options={"hands": [labels[:10], labels[10:20]], "stock": labels[20:], "first": 0})
    state, undealt = peer.new_initial_state(), iter(pack)
    simple = pyspiel.make_simple_gin_rummy_bot(peer.get_parameters(), 1 - seat)
    while not env.terminations[env.agent_selection]:
        while state.is_chance_node():
            state.apply_action(next(undealt))
        obs = env.observe(env.agent_selection)
        if state.current_player() == seat:
            move = game.action_name(policy.act(obs, rng))
        else:
            move = _simple_move(simple, state, game, obs, rng)
        env.step(game.action_id(move))
        verb, _, label = move.partition(" ")
        if verb != "knock":
            state.apply_action(PEER_CARDS.index(label) if label else PEER_MOVES[verb])


def _simple_move(simple: Any, state: Any, game: Any, obs: Any, rng: Any) -> str:
    action = simple.step(state)
    if action == PEER_MOVES["knock"]:
        move = f"knock {PEER_CARDS[simple.step(state.child(action))]}"
        simple.restart()  # it forgets the melds that it has planned, since the knock may be refused
    else:
        move = _PEER_WORDS.get(action) or f"discard {PEER_CARDS[action]}"
    if obs["action_mask"][game.action_id(move)]:
        return move
    # OpenSpiel lets it throw the card just taken. It gets the legal move that leaves the least deadwood.
    return game.action_name(baselines.load("medium", game).act(obs, rng))


def against_simple_bot(name: str, deals: int = DEALS, seed: int = SEED) -> list[str]:
    """Each deal is played from both seats."""
    env, peer = seatview.env("gin_rummy", reward="points"), pyspiel.load_game("gin_rummy")
    policy, (shuffles, rng) = baselines.load(name, env.game), np.random.default_rng(seed).spawn(2)
    points = np.empty((deals, 2))
    for deal in range(deals):
        pack = shuffles.permutation(len(PEER_CARDS)).tolist()
        for seat in range(2):
            play_against_simple_bot(env, peer, policy, pack, seat, rng)
            points[deal, seat] = env.rewards[env.possible_agents[seat]]
    wins = (np.sign(points).mean(axis=1) + 1) / 2
    return [
        f"`{name}`",
        f"{deals:,}",
        "{:.1%} ({:.1%} to {:.1%})".format(wins.mean(), *share_interval(wins, 0.5)),
        "{:+.2f} ({:+.2f} to {:+.2f})".format(points.mean(), *mean_interval(points.mean(1), 1, np.inf)),
    ]


PLAN = Plan(
    peer="gin_rummy",
    speed_target=60,
    others=[
        Matchup(MATCH, "easy", "random", 500),
        Matchup(MATCH, "medium", "easy", 1000),
        Matchup(MATCH, "hard", "medium", 1000),
        Matchup(MATCH, "hard", "easy", 1000),
    ],
    cross_tables=[CrossTable(GAME, ("expert", "pimc", "ismcts", *FAST), 4000, {"pimc": 200, "ismcts": 200})],
    headlines=[
        Matchup(MATCH, "expert", "challenge", 2000),
        *(Matchup(MATCH, "expert", name, 500) for name in FAST if name != "challenge"),
        *(
            Matchup(f"{GAME}({rules})", "expert", "hard", 500 if "match" in rules else 4000)
            for rules in VARIANTS
        ),
        Matchup(GAME, "search", "expert", 400),
        Matchup(GAME, "search", "pimc", 300),
        Matchup(MATCH, "search", "challenge", 30),
    ],
    exploits=[Exploit(GAME, name, {"steps": 400_000, "deals": 2000}) for name in ("expert", *FAST)],
    experiments=[
        Experiment(
            "Against OpenSpiel's simple bot",
            "Each deal is played from both seats, in both libraries at once, and scored by our rules, so "
            "the simple bot gets its layoffs. When it throws or knocks with the card just taken, which "
            "OpenSpiel allows, `medium` makes that move for it. The reward is the points, so "
            "`expert` plays for those and not for the win.",
            ("Policy", "Deals", "Win share", "Points"),
            lambda: map(against_simple_bot, ("expert", "hard")),
        ),
    ],
)
