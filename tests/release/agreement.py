"""Whether today's figures are the released ones."""

import json
import math


def differences(released, now, path=""):
    """A line for each. A dict may have gained keys, and None in the release stands for any value."""
    if released is None:
        return []
    now = json.loads(json.dumps(now))
    if isinstance(released, dict) and isinstance(now, dict):
        lines = [f"{path}/{key} is gone" for key in released if key not in now]
        pairs = {key: (value, now[key]) for key, value in released.items() if key in now}
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        lines, pairs = [], dict(enumerate(zip(released, now, strict=True)))
    else:
        numbers = isinstance(released, float) and isinstance(now, int | float)
        same = math.isclose(released, now, abs_tol=1e-9) if numbers else released == now
        return [] if same else [f"{path} was {released!r}, and is {now!r}"]
    return lines + [line for key, pair in pairs.items() for line in differences(*pair, f"{path}/{key}")]
