"""`python bot.py FOLDER [FAULT]`: it plays its first legal move, and logs all that it is sent in FOLDER.

With a FAULT it starts a child in another session, and misbehaves in the second game that any copy plays.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

folder, fault = Path(sys.argv[1]), "".join(sys.argv[2:])


def is_second_game():
    with (folder / "games").open("a") as games:
        games.write("x")
        return games.tell() == 2


def misbehave(answer):
    child = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(600)"], start_new_session=True)
    (folder / f"{child.pid}.log").touch()
    print("Something is wrong.", file=sys.stderr, flush=True)
    if fault == "exit":
        sys.exit(3)
    if fault == "kill":
        os.kill(os.getpid(), 9)
    if fault == "hang":
        time.sleep(600)
    while fault.startswith("flood"):
        getattr(sys, fault.removeprefix("flood_")).write("x" * 2**16)
    if fault == "chat":
        print("Thinking...")
    return answer | {"stale": {"id": 0}, "illegal": {"action": "wait"}}.get(fault, {})


for line in sys.stdin:
    with (folder / f"{os.getpid()}.log").open("a") as log:
        log.write(line)
    request = json.loads(line)
    if request["type"] == "hello":
        answer = {"protocol": 1}
    else:
        answer = {"id": request["id"], "action": request["legal"][0]}
        if fault and request["new_game"] and is_second_game():
            answer = misbehave(answer)
    print(json.dumps(answer), flush=True)
