"""The bots of phantom tic-tac-toe and dark hex, and their exact exploitability."""

from seatview_baselines.bot import Baselines
from seatview_baselines.bots._phantom.exact import exploitability
from seatview_baselines.bots._phantom.expert import EXPERT
from seatview_baselines.bots._phantom.heuristic import HEURISTIC
from seatview_baselines.bots._phantom.retrace import retrace
from seatview_baselines.experts.lookup import CAUTIOUS_SEARCH
from seatview_baselines.networks.presets import MIXED, Preset

BASELINES = Baselines(
    bots={"heuristic": HEURISTIC},
    search_defaults={"pimc": {"samples": 100}, "search": CAUTIOUS_SEARCH},
    exploitability=exploitability,
    expert=EXPERT,
    retrace=retrace,
)
PRESET = Preset(MIXED | {"hidden": (128, 128), "critic_hidden": (128, 128)})
