import pytest

import seatview
import seatview_baselines as baselines
from seatview_training import preset, train
from tests.training.runs import TINY, description, interrupt_after, lines, same_weights, trained, weights


def test_responses_find_a_weakness_and_the_learner_closes_it(tmp_path):
    def run(name, **changes):
        sizes = {"steps": 600_000, "num_envs": 256, "minibatch": 256, "hidden": (32,), "learning_rate": 0.01}
        plain = {"entropy": 0.05, "entropy_end": 0.05, "snapshots": 12, "average": 0.7}
        agent = trained("kuhn_poker", tmp_path / name, **sizes, **plain, opponents="random", **changes)
        return baselines.exploitability("kuhn_poker", agent).exploitability

    alone, in_a_league = run("alone"), run("league", league=0.8)
    assert in_a_league < alone / 2
    assert max(row["response_value"] for row in lines(tmp_path / "league" / "metrics.jsonl")) > 0.1


def test_it_keeps_a_response_for_each_stage_and_resumes_exactly(tmp_path, monkeypatch):
    settings = preset("dominoes", **TINY | {"steps": 1536, "snapshots": 4, "league": 0.5})
    train("dominoes", tmp_path / "whole", settings, progress=False)
    stored = weights(tmp_path / "whole", "resume.safetensors")
    kept = [name for name in stored if name.startswith("league.response.") and name.endswith(".move.weight")]
    assert len({stored[name].sum().item() for name in kept}) == 3
    assert (stored["games.0.seating"].shape[1], stored["games.0.league.seating"].shape[1]) == (8, 8)
    assert description(tmp_path / "whole")["training"]["steps"] == 1536

    interrupt_after(15, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        train("dominoes", tmp_path / "parts", settings, progress=False)
    train("dominoes", tmp_path / "parts", resume=True, progress=False)
    assert same_weights(tmp_path / "whole", tmp_path / "parts", "resume.safetensors")


def test_a_league_needs_opponents_and_games_of_its_own(tmp_path):
    with pytest.raises(seatview.Unsupported, match="A league"):
        trained("hanabi", tmp_path / "run", league=0.5)
    with pytest.raises(seatview.InvalidInput, match="num_envs of at least 2"):
        preset("dominoes", league=0.5, num_envs=1)
    assert not (tmp_path / "run").exists()
