"""The parts of a solution that a notebook shows."""

import re

from seatview._support.notebook import Html, table
from seatview_baselines.solvers.table_policy import TablePolicy

MOST_ROWS = 30


def first_rows(policy: TablePolicy) -> tuple[Html, str]:
    """The start of its table, which may have millions of rows, and a note if there is more."""
    obs = {key: rows[:MOST_ROWS] for key, rows in policy.obs.items()}
    text = TablePolicy(policy.game, policy.name, obs, policy.chances[:MOST_ROWS]).table()
    header, *rows = (re.split(" {2,}", line) for line in text.splitlines())
    count = len(policy.chances)
    return table(header, rows), f"The first {MOST_ROWS} of {count:,} rows. table() has them all." * (
        count > MOST_ROWS
    )
