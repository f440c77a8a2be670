"""A user's program, written against the release. Frozen: never bring it up to date.

Each of `PARTS` returns its seeded results, ready for JSON. What a later version may correct is left out:
the bounds of intervals, the count of information states, the wording of messages, and times.
"""

import hashlib
import io
import json
from contextlib import redirect_stdout
from functools import partial

import gymnasium
import numpy as np

import seatview
import seatview_baselines as baselines
from seatview.audit import audit
from seatview.cli import main
from tests.release import kuhn_poker, matrix_game

SEARCHES = "pimc(samples=4) ismcts(simulations=16)"
CLASSICS = "classic_pimc(samples=4,memory=True) classic_pimc(samples=4)"
PREDICTORS = "maximin(samples=2) yomi(samples=2) nash(samples=2)"
BOTS = {
    "battleship": f"random easy medium hard heuristic {SEARCHES}",
    "contract_rummy": f"random heuristic heuristic(third_buy=group,delay_to_buy=True) {SEARCHES}",
    "dominoes": f"random heaviest heuristic {CLASSICS} {SEARCHES}",
    "dominoes(seats=4)": f"heuristic {SEARCHES}",
    "dominoes(draw=True)": f"heuristic {SEARCHES}",
    "duel": f"random heuristic {PREDICTORS} {SEARCHES}",
    "gin_rummy": f"random easy medium hard heuristic {SEARCHES}",
    "goofspiel": f"random heuristic {PREDICTORS} {SEARCHES}",
    "hokm": f"random heuristic {SEARCHES}",
    "liars_dice": f"random easy medium hard heuristic {SEARCHES}",
    "liars_dice(dice=1)": "heuristic",
}
GAMES = [name for name in BOTS if "(" not in name]
UNPROMISED = ("seatview", "information_states", "ms_per_move", "detail")


def digest(*arrays):
    hashed = hashlib.sha256()
    for array in map(np.asarray, arrays):
        hashed.update(repr(array.shape).encode() + array.astype("<f8").tobytes())
    return hashed.hexdigest()[:16]


def promised(report):
    """A report, with None for the values that may change. Their keys must stay."""
    if isinstance(report, list):
        return list(map(promised, report))
    if not isinstance(report, dict):
        return report
    return {
        key: None if key in UNPROMISED or key.endswith(("_ci", "_to_settle")) else promised(value)
        for key, value in report.items()
    }


def any_legal(mask, rng):
    legal = np.flatnonzero(mask)
    return int(legal[int(rng.random() * len(legal))])


def decisions(game, count=40):
    """A batch of observations that leave a choice, spread over three episodes of `heuristic` or more."""
    env, bot, seen, seed = seatview.env(game), baselines.load("heuristic", game), [], 0
    while len(seen) < count or seed < 3:
        env.reset(seed=seed)
        rng, seed = np.random.default_rng(seed), seed + 1
        while not env.terminations[env.agent_selection]:
            obs = env.observe(env.agent_selection)
            seen += [obs] * bool(obs["action_mask"].sum() > 1)
            env.step(bot.act(obs, rng))
    kept = [seen[index * len(seen) // count] for index in range(count)]
    return {key: np.stack([obs[key] for obs in kept]) for key in kept[0]}


def seeded_play(game, names):
    obs = decisions(game)
    return {
        name: " ".join(map(str, baselines.load(name, game).act_batch(obs, np.random.default_rng(1))))
        for name in names.split()
    }


def finish(env, rng):
    """Play an AEC episode out at random."""
    seen, earned = [], dict.fromkeys(env.possible_agents, 0.0)
    for agent in env.agent_iter():
        obs, reward, terminated, truncated, _ = env.last()
        seen += [obs["observation"], obs["action_mask"], env.state()]
        earned[agent] += float(reward)
        env.step(None if terminated or truncated else any_legal(obs["action_mask"], rng))
    return {"seen": digest(*seen), "earned": earned}


def aec(game):
    env, rng = seatview.env(game, render_mode="ansi", on_illegal="raise"), np.random.default_rng(0)
    env.reset(seed=7)
    first = finish(env, rng)
    env.reset()  # the seed's second episode
    return [first, finish(env, rng)]


def parallel(game):
    env, rng, seen = seatview.parallel_env(game), np.random.default_rng(0), []
    observations, _ = env.reset(seed=7)
    while env.agents:
        actions = {agent: any_legal(observations[agent]["action_mask"], rng) for agent in env.agents}
        observations, rewards, *_ = env.step(actions)
        seen += [obs["observation"] for obs in observations.values()]
    return {"seen": digest(*seen), "rewards": rewards}


def batch(game):
    games = seatview.batch(game, num_envs=4, seed=7, threads=1, on_illegal="raise")
    step, seen = games.reset(), []
    for _ in range(150):
        step = games.step(games.random_actions())
        seen += [step.observation, step.action_mask, step.seat, step.rewards, step.done]
    return digest(*seen, games.state())


def seat(game, opponent="heuristic"):
    env, rng, episodes = (
        gymnasium.make(f"seatview/{game}-v0", opponent=opponent),
        np.random.default_rng(0),
        [],
    )
    for seed in (7, None):
        obs, info = env.reset(seed=seed)
        seen, earned, over = [obs], 0.0, False
        while not over:
            obs, reward, over, _, info = env.step(any_legal(info["action_mask"], rng))
            seen, earned = [*seen, obs], earned + reward
        episodes.append({"seat": info["seat"], "seen": digest(*seen), "earned": earned})
    return episodes


def environments(game):
    return {"aec": aec(game), "parallel": parallel(game), "batch": batch(game), "seat": seat(game)}


def vector_seats():
    envs = gymnasium.make_vec("seatview/dominoes-v0", 3, opponent="heaviest", partner="random", seats=4)
    rng, (obs, info), seen = np.random.default_rng(0), envs.reset(seed=7), []
    for _ in range(30):
        obs, rewards, over, _, info = envs.step([any_legal(mask, rng) for mask in info["action_mask"]])
        seen += [obs, rewards, over]
    return digest(*seen)


def position_and_world():
    env = seatview.env("gin_rummy", flat=True, knock=9)
    hands = ["AS 2S 3S 4H 5H 6H 9C 9D 9S 5D", "TS JS QS 7C 7D 7S KH KD KC 5C"]
    env.reset(seed=0, options={"hands": hands, "stock": "2H QD", "first": 0})
    game = env.game
    view = game.decode(env.observe("player_0"))
    world = game.sample_world(view, np.random.default_rng(0))
    for move in ("pass", "pass", "draw", "knock QD"):
        env.step(game.action_id(move))
    return {
        "game": [str(game), game.id, game.num_seats, game.num_actions, game.observation_size],
        "hand": list(view.hand),
        "legal": list(map(game.action_name, view.legal_actions())),
        "guessed": digest(world.observe(1)["observation"]),
        "rewards": env.rewards,
        "points": list(env.view("player_0").points),
    }


class Cycler:
    """A policy that remembers."""

    def reset(self):
        self.turn = 0

    def act(self, obs, rng):
        legal, self.turn = np.flatnonzero(obs["action_mask"]), self.turn + 1
        return legal[self.turn % len(legal)]


class Uneven:
    """A policy that states its probabilities."""

    def probabilities(self, obs):
        weights = obs["action_mask"] * np.arange(1, len(obs["action_mask"]) + 1)
        return weights / weights.sum()

    def act(self, obs, rng):
        return np.searchsorted(self.probabilities(obs).cumsum(), rng.random())


def arena():
    results = {
        "evaluate": baselines.evaluate("dominoes", "heuristic", "random", 300, 3, workers=2),
        "matches": baselines.evaluate("dominoes", "heaviest", "random", deals=10, seats=4, match=True),
        "own policies": baselines.evaluate("dominoes", Cycler(), Uneven(), deals=30),
        "compare": baselines.compare("liars_dice(seats=3)", "hard", "easy", others="random", deals=50),
        "exact": baselines.exploitability("goofspiel", Uneven(), cards=3),
        "estimate": baselines.exploitability("goofspiel(cards=3)", "heuristic", samples=20, seed=1),
    }
    return {name: promised(result.to_dict()) for name, result in results.items()}


def audited(game):
    report = audit(game, deals=20, seed=1)
    findings = {finding.check: finding in report.failures for finding in report.findings}
    return {**promised(report.to_dict()), "findings": findings}


def command_line():
    def printed(line):
        with redirect_stdout(io.StringIO()) as out:
            assert main([*line.split(), "--json"]) == 0
        return promised(json.loads(out.getvalue()))

    lines = (
        "eval dominoes(draw=True) heuristic heaviest --deals 20 --seed 2 --workers 1",
        "compare dominoes heuristic heaviest --deals 20",
        "tournament dominoes random heaviest heuristic --deals 20",
        "exploit goofspiel(cards=3) random",
    )
    return {line: printed(line) for line in lines}


def outside_game():
    seatview.register(kuhn_poker.SPEC)
    return {
        "baselines": dict.fromkeys(baselines.available("kuhn")),
        "environments": [aec("kuhn"), parallel("kuhn"), batch("kuhn"), seat("kuhn", "pimc")],
        "search": promised(baselines.evaluate(kuhn_poker.SPEC, "pimc", "ismcts", deals=40).to_dict()),
        "exploitability": [
            baselines.exploitability("kuhn", bot).exploitability for bot in ("random", Uneven())
        ],
        "audit": audited("kuhn"),
    }


def outside_simultaneous_game():
    game = seatview.load(matrix_game.SPEC, matrix="stakes")
    env, bot, rng, moves = seatview.env(game), matrix_game.bot(game, "yomi"), np.random.default_rng(0), []
    env.reset(seed=0)
    while not env.terminations[env.agent_selection]:
        moves.append(bot.act(env.observe(env.agent_selection), rng))
        env.step(moves[-1])
    return {"yomi": moves, "parallel": parallel(game)}


PARTS = {
    **{f"environments of {game}": partial(environments, game) for game in GAMES},
    **{f"bots of {game}": partial(seeded_play, game, names) for game, names in BOTS.items()},
    **{
        f"learned of {game}": partial(seeded_play, game, "learned") for game in [*GAMES, "liars_dice(dice=1)"]
    },
    "vector seats": vector_seats,
    "position and world": position_and_world,
    "arena": arena,
    "audit": partial(audited, "dominoes"),
    "command line": command_line,
    "outside game": outside_game,
    "outside simultaneous game": outside_simultaneous_game,
}
