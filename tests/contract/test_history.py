"""Every game's histories and replays, in every interface that has them."""

import copy
import pickle
import re

import gymnasium
import numpy as np
import pytest

import seatview
from seatview.audit.contract.episodes import check_histories, check_replay_files
from tests.table import every_variant, legal_ids, playing

LABEL = re.compile(r"\b(?:\d-\d|\d+x\d|[A-J]\d+|[2-9TJQKA][SHDC])\b")


def histories(env):
    return [env.history(agent) for agent in env.possible_agents]


def test_a_seat_is_told_each_of_its_moves_and_nothing_is_retold(game):
    env, told = seatview.env(game), None
    for agent, _, action in playing(env, seed=1):
        if told:
            mover, move, before, deals = told
            after = env.history(mover)
            assert after[: len(before)] == before
            news = " ".join(after[len(before) :])
            assert news or game.spec.rewind
            if env.view(mover).deals == deals:
                assert [label for label in LABEL.findall(move) if label not in news] == []
        told = agent, game.action_name(action), env.history(agent), env.view(agent).deals
        if len(told[2]) > 1500:
            return
    for agent, history in zip(env.possible_agents, histories(env), strict=True):
        assert sum(line.startswith("Points: ") for line in history) == env.view(agent).deals
        assert re.fullmatch(r"Points: .*" if game.traits.cooperative else r".* won\.|A draw\.", history[-1])


def test_parallel_tells_the_same_and_so_does_a_saved_replay(game):
    check_replay_files(game, 3)


def test_a_replay_holds_a_fixed_position_and_a_forfeit(game, tmp_path):
    other = seatview.env(game)
    other.reset(seed=5)
    start = game.spec.State.read(other.snapshot().tables.states[0])
    position = game.spec.position(start) if game.traits.positions else None
    env, rng = seatview.env(game, on_illegal="forfeit"), np.random.default_rng(0)
    env.reset(seed=6, options=position)
    views = [env.state()]
    for _ in range(30):
        trial = copy.deepcopy(env)
        trial.step(rng.choice(legal_ids(env.observe(env.agent_selection))))
        if trial.terminations["player_0"]:
            break
        env = trial
        views.append(env.state())
    offender = env.agent_selection
    env.step(0)
    told = env.history(offender)[-1 if game.traits.cooperative else -2]  # one side has no winner to name
    assert told in ("You forfeited.", "Your team forfeited.")

    env.replay().save(tmp_path / "game.json")
    worlds = list(seatview.load_replay(tmp_path / "game.json").worlds())
    assert np.array_equal([w.tables.privileged(w.tables.rows)[0] for w in worlds], [*views, env.state()])
    assert worlds[-1].rewards.tolist() == list(env.rewards.values())
    reveal, state = game.spec.reveal, game.spec.State.read
    assert reveal(state(worlds[-1].tables.states[0])) == reveal(state(env.snapshot().tables.states[0]))


@pytest.mark.filterwarnings("ignore:.*It forfeits")
def test_the_gymnasium_seat_has_its_own_history(game):
    env = gymnasium.make(f"seatview/{game.id}", **game.rules).unwrapped
    env.reset(seed=0)
    _, info = env.reset()
    over = False
    for step in range(20):
        if not over:
            _, _, over, _, info = env.step(info["action_mask"].argmax() if step < 19 else 0)
    *_, last = env.replay().worlds()
    assert np.array_equal(last.tables.privileged(last.tables.rows)[0], env.state())
    assert env.history() == env.replay().history(env.seat) == pickle.loads(pickle.dumps(env)).history()


@pytest.mark.parametrize(
    "name", [name for name in seatview.game_names() if seatview.load(name).spec.match_winners]
)
def test_a_match_tells_the_last_move_of_each_deal_in_full(name):
    """Every seat is told each label of a move made in the open, and never a card that goes face down."""
    env, endings = seatview.env(name, match=True), 0
    for seed in range(2):
        moves = [(agent, action) for agent, _, action in playing(env, seed, ("random", "heuristic")[seed])]
        env.reset(seed=seed)
        for mover, action in moves:
            trial = env.snapshot()
            trial.step(action)
            if trial.done or trial.view(0).deals == env.view(mover).deals:
                env.step(action)
                continue
            before, move = histories(env), env.game.action_name(action)
            env.step(action)
            for agent, old, new in zip(env.possible_agents, before, histories(env), strict=True):
                told = new[len(old)]
                is_secret = move.startswith("knock") and agent != mover
                assert all((label in told) != is_secret for label in LABEL.findall(move)), (move, told)
                assert move.partition(" on ")[2] in told
                assert not re.search("last (card|tile|move)|discarded a card", told)
            endings += 1
            if env.view(mover).deals == 3:
                break
    assert endings >= 3


@pytest.mark.parametrize("game", [game for game in every_variant() if game.spec.closing_views], ids=str)
def test_the_first_deal_of_a_match_reads_as_the_same_deal_played_alone(game):
    options = {"round": 1} if "round" in game.rules else {}
    single, match = (seatview.env(game, match=match, **options) for match in (False, True))
    match.reset(seed=3)
    for _, _, action in playing(single, seed=3, policy="heuristic"):
        match.step(action)
    for alone, told in zip(histories(single), histories(match), strict=True):
        assert told[: len(alone)] == ["Deal 1.", *alone[:-1]]  # the last line names the winner


@pytest.mark.parametrize("name", ["dominoes", "gin_rummy"])
def test_the_audit_follows_a_history_from_one_deal_to_the_next(name):
    check_histories(seatview.load(name, match=True), 0)
