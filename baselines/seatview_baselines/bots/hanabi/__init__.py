"""Bots for Hanabi."""

from seatview_baselines.bot import Baselines, BotSpec
from seatview_baselines.bots.hanabi import cautious, heuristic

CAUTIOUS = BotSpec("Plays only what is certain, and reads no convention into a hint.", cautious.choose)

BASELINES = Baselines(
    bots={
        "cautious": CAUTIOUS,
        "heuristic": BotSpec(
            "Gives and reads hints by conventions, so it needs partners that do the same.", heuristic.choose
        ),
    },
    # A sampled hand fits the hints but not the conventions, so `heuristic` would misplay in it.
    playout_bot=CAUTIOUS,
    search_defaults={"ismcts": {"simulations": 300}},
)
