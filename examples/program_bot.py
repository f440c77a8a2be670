"""A bot in its own process: `seatview eval dominoes "cmd:python examples/program_bot.py" random`.

It needs nothing of seatview. It reads one line of JSON, and answers with one. See docs/agents.md.
"""

import json
import sys
from typing import Any


def choose(request: dict[str, Any]) -> int:
    """The first legal move. A better bot reads request["view"], or request["observation"] for a network."""
    return request["legal"][0]


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "hello":
            print(f"Playing {request['game']}", file=sys.stderr)  # standard output is for answers alone
            answer = {"protocol": 1}
        else:
            answer = {"id": request["id"], "action": choose(request)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
