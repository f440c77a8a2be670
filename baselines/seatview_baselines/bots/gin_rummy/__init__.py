"""Bots for gin rummy."""

from seatview_baselines.bot import Baselines, BotSpec, NoParams
from seatview_baselines.bots.gin_rummy import challenge, expert, levels, retrace, search
from seatview_baselines.bots.mixed import mixed_bot

_HARD = BotSpec(
    "Values near-melds by their live outs, takes only for a clear gain, and avoids feeding pickups.",
    levels.hard,
    levels.HardParams,
)

BASELINES = Baselines(
    bots={
        "easy": BotSpec(
            "Takes any upcard that matches, and throws the card that matches least.", levels.easy
        ),
        "medium": BotSpec("Takes an upcard that melds, and leaves itself the least deadwood.", levels.medium),
        "hard": _HARD,
        "heuristic": _HARD,
        "challenge": mixed_bot(
            "The EAAI-21 baseline: takes what joins a meld, leaves the least deadwood, knocks at once.",
            challenge.probability,
            NoParams,
        ),
    },
    playout_bot=BotSpec("As hard, but takes only an upcard that melds.", levels.hasty, levels.HardParams),
    shortlist=search.shortlist,
    infer=search.infer,
    search_defaults={
        "pimc": {"samples": 3000, "drop": 2.5},
        "search": {"budget": 5000, "samples": 2000, "floor": 0.03, "step": 1000, "recall": 4, "guesses": 5},
    },
    expert=expert.EXPERT,
    retrace=retrace.retrace,
)
