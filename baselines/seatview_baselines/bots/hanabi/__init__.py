"""Bots for Hanabi."""

from seatview_baselines.bot import Baselines, BotSpec
from seatview_baselines.bots.hanabi import cautious, heuristic
from seatview_baselines.bots.hanabi.expert import EXPERT
from seatview_baselines.bots.hanabi.retrace import retrace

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
    search_defaults={
        "ismcts": {"simulations": 300},
        "search": {"budget": 1100, "step": 1000.0, "margin": 2.0, "guesses": 1, "recall": 24},
    },
    expert=EXPERT,
    retrace=retrace,
)
