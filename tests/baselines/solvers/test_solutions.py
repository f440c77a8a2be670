"""A solution as a policy, as a table and as a folder; and `seatview solve`."""

import io
import json
import multiprocessing
import shutil
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import seatview
import seatview_baselines as baselines
from seatview.api.seat import SeatEnv
from seatview.errors import InvalidInput, MissingExtra
from seatview_baselines import Solution, solve
from seatview_baselines.arena.tournaments.entrants import enter
from seatview_baselines.solvers import convergence, folder, run, solving
from tests.toys import DICE

KUHN = "kuhn_poker"
FORMAT_1 = Path(__file__).parent / "format_1"


@pytest.fixture(autouse=True)
def no_plots(request, monkeypatch):
    """As in the base install. A plot takes longer than all else here."""
    if "plot" not in request.node.name:
        monkeypatch.setattr(convergence, "find_spec", lambda name: None)


@pytest.fixture
def stored(tmp_path):
    solve(KUHN, iterations=50, out=tmp_path / "kuhn")
    return tmp_path / "kuhn"


def arrays_in(path):
    with np.load(path / folder.ARRAYS) as arrays:
        return dict(arrays)


def bits(path):
    return {name: array.tobytes() for name, array in arrays_in(path).items() if name != "seconds"}


def after_calls(monkeypatch, calls, event):
    """Something happens when that many compiled calls have iterated, before the run has counted the last."""
    iterate, made = run.iterate, []

    def watched(*arguments):
        iterate(*arguments)
        made.append(None)
        if len(made) == calls:
            event()

    monkeypatch.setattr(run, "iterate", watched)


@pytest.mark.parametrize("algorithm", ["cfr", "cfr+", "dcfr", "pcfr+"])
def test_resuming_gives_what_an_unbroken_run_gives(algorithm, tmp_path):
    solve("leduc_poker", algorithm, iterations=150, out=tmp_path / "whole")
    solve("leduc_poker", algorithm, iterations=61).save(tmp_path / "parts")
    assert solve("leduc_poker", iterations=150, out=tmp_path / "parts").algorithm == algorithm
    assert bits(tmp_path / "parts") == bits(tmp_path / "whole")


def test_ctrl_c_saves_and_the_printed_command_goes_on(cli, tmp_path, monkeypatch):
    whole = solve(KUHN, "dcfr", target=1e-4, out=tmp_path / "whole")
    after_calls(monkeypatch, 30, lambda: signal.raise_signal(signal.SIGINT))
    status, printed, said = cli(
        "solve", KUHN, "--algorithm", "dcfr", "--target", 1e-4, "--out", tmp_path / "cut"
    )
    assert (status, printed, signal.getsignal(signal.SIGINT)) == (130, "", signal.default_int_handler)
    assert Solution.load(tmp_path / "cut").iterations == 29 < whole.iterations
    assert cli(*said.partition("To go on: seatview")[2].partition("\n")[0].split())[0] == 0
    assert bits(tmp_path / "cut") == bits(tmp_path / "whole")


def test_sigterm_reaches_its_handler_after_a_save(tmp_path, monkeypatch):
    seen = []
    after_calls(monkeypatch, 5, lambda: signal.raise_signal(signal.SIGTERM))
    before = signal.signal(signal.SIGTERM, lambda *_: seen.append(Solution.load(tmp_path).iterations))
    try:
        assert (solve(KUHN, iterations=9, out=tmp_path).iterations, seen) == (9, [4])
    finally:
        signal.signal(signal.SIGTERM, before)


def test_a_crash_keeps_the_last_timed_save(tmp_path, monkeypatch):
    monkeypatch.setattr(solving, "_SAVE_EVERY", 0)
    after_calls(monkeypatch, 5, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        solve(KUHN, out=tmp_path)
    assert Solution.load(tmp_path).iterations == 3


def test_it_runs_on_any_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(solve, KUHN).result().curve == solve(KUHN).curve


def test_a_folder_is_never_lost_to_another_run(stored, tmp_path):
    before = bits(stored)
    for game, arguments, complaint in [
        (KUHN, {"algorithm": "cfr"}, r"by cfr\+, not of kuhn_poker by cfr\."),
        (KUHN, {"iterations": 20}, "holds 50 iterations, which is more than 20"),
        (KUHN, {"reward": "win"}, r"not of kuhn_poker\(reward=win\)"),
        ("leduc_poker", {}, "is for kuhn_poker-v0, not for leduc_poker-v0"),
    ]:
        with pytest.raises(InvalidInput, match=complaint):
            solve(game, out=stored, **arguments)
        with pytest.raises(InvalidInput, match=complaint):
            solve(game, **arguments).save(stored)
    with folder.claim(stored), pytest.raises(InvalidInput, match="Another run is solving in"):
        solve(KUHN, iterations=60, out=stored)
    with pytest.raises(InvalidInput, match="holds other files"):
        solve(KUHN, out=tmp_path)
    with pytest.raises(InvalidInput, match="Cannot keep a solution in"):
        solve(KUHN, out=stored / folder.ARRAYS)
    assert bits(stored) == before


def rewrite(path, **changes):
    arrays = {name: array for name, array in (arrays_in(path) | changes).items() if array is not None}
    np.savez(path / folder.ARRAYS, **arrays)


def redescribe(path, **changes):
    file = path / folder.DESCRIPTION
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize(
    ("harm", "complaint"),
    [
        (lambda path: (path / folder.ARRAYS).unlink(), "has no solution.npz"),
        (lambda path: (path / folder.DESCRIPTION).unlink(), "has no solution.json"),
        (lambda path: (path / folder.DESCRIPTION).write_text("{"), "cannot be read as JSON"),
        (lambda path: (path / folder.DESCRIPTION).write_text("[]"), "no format version"),
        (lambda path: (path / folder.ARRAYS).write_bytes(b""), "solution.npz cannot be read"),
        (lambda path: (file := path / folder.ARRAYS).write_bytes(file.read_bytes()[:-99]), "cannot be read"),
        (lambda path: redescribe(path, format=2), "needs a newer seatview"),
        (lambda path: redescribe(path, rules=None), "lacks rules"),
        (lambda path: redescribe(path, rules={"jokers": 2}), "cannot be used.*jokers"),
        (lambda path: redescribe(path, algorithm="mccfr"), "no known algorithm"),
        (lambda path: redescribe(path, budget={"target": "low"}), "in its budget, target must"),
        (lambda path: rewrite(path, format=2), "needs a newer seatview"),
        (lambda path: rewrite(path, checks=np.array([{}])), "cannot be read.*allow_pickle"),
        (lambda path: rewrite(path, probabilities=None), "lacks probabilities"),
        (lambda path: rewrite(path, observations=np.zeros((12, 3), np.float32)), "does not fit kuhn_poker"),
        (lambda path: rewrite(path, value=np.nan), "impossible numbers in value"),
        (lambda path: rewrite(path, probabilities=arrays_in(path)["probabilities"] / 2), "add up to 1"),
    ],
)
def test_a_damaged_folder_is_named(stored, harm, complaint):
    harm(stored)
    for opening in (lambda: baselines.load(stored, KUHN), lambda: solve(KUHN, out=stored)):
        with pytest.raises(InvalidInput, match=f"The solution {stored}.*{complaint}"):
            opening()


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [({"tree": np.zeros(32, np.uint8)}, "before its rules"), ({"iterations": 99}, "do not fit")],
)
def test_a_run_that_does_not_fit_its_game_is_not_resumed(stored, changes, complaint):
    rewrite(stored, **changes)
    with pytest.raises(InvalidInput, match=complaint):
        solve(KUHN, iterations=100, out=stored)


def test_a_folder_of_format_1_opens_and_resumes(tmp_path):
    solution = Solution.load(FORMAT_1)
    assert baselines.exploitability(KUHN, FORMAT_1).exploitability == pytest.approx(solution.exploitability)
    resumed = solve(KUHN, iterations=80, out=shutil.copytree(FORMAT_1, tmp_path / "copy"))
    assert resumed.exploitability == pytest.approx(solve(KUHN, iterations=80).exploitability)


def test_a_folder_opens_as_it_was_saved(tmp_path):
    solution = solve(DICE, iterations=45, reward="points")
    solution.save(tmp_path)
    (file := tmp_path / folder.DESCRIPTION).write_text(file.read_text(), "utf-16")
    opened = Solution.load(file, DICE)
    assert (opened.to_dict(), opened.table()) == (solution.to_dict(), solution.table())
    assert baselines.load(file, DICE).game.rules.reward == "win"
    with pytest.raises(InvalidInput, match=r"cannot be used.*dice"):
        Solution.load(tmp_path)
    with pytest.raises(InvalidInput, match=r"is for dice\(reward=points\), not for dice\(quirk=nobody\)"):
        baselines.load(tmp_path, seatview.load(DICE, quirk="nobody"))
    with pytest.raises(InvalidInput, match="takes no options, and was given greedy"):
        baselines.load(f"{tmp_path}(greedy=True)", DICE)


def first_decision(game):
    node = seatview.load(game).root()
    while node.is_chance:
        node = node.child(0)
    return node


@pytest.mark.filterwarnings("error")
def test_it_waits_and_makes_forced_moves():
    game = "liars_dice(dice=1, faces=3)"
    policy, node = solve(game, iterations=5).policy, first_decision(game)
    assert policy.probabilities(node.observe(1 - node.to_move))[0] == 1
    node = node.child(max(node.legal_actions(), key=lambda bid: -len(node.child(bid).legal_actions())))
    assert [policy.act(node.observe(node.to_move), np.random.default_rng(0))] == node.legal_actions()


@pytest.mark.filterwarnings("error")
def test_in_a_match_it_plays_each_deal_as_the_first(stored):
    game = seatview.load(KUHN, match=True)
    policy, obs = baselines.load(stored, game), first_decision(KUHN).observe(0)
    later = game.decode(obs)
    later.stored["deals"], later.stored["winners"], later.stored["points"][0, 0] = 1, 1, 2
    probabilities = policy.probabilities(obs | {"observation": game.encode(later)})
    assert list(probabilities) == list(policy.probabilities(obs)) != list(obs["action_mask"] / 2)


def test_outside_its_table_it_warns_and_takes_every_action_alike(stored):
    arrays = arrays_in(stored)
    rewrite(stored, **{name: arrays[name][1:] for name in ("observations", "action_masks", "probabilities")})
    policy = baselines.load(stored, KUHN)
    obs = {"observation": arrays["observations"], "action_mask": arrays["action_masks"]}
    with pytest.warns(UserWarning, match="not in its table"):
        probabilities = policy.probabilities(obs)
    assert list(probabilities[0]) == list(obs["action_mask"][0] / 2)
    assert probabilities[1:] == pytest.approx(arrays["probabilities"][1:])
    with pytest.raises(InvalidInput, match="not an observation"):
        policy.probabilities(obs | {"observation": obs["observation"] + 7})


def test_the_table_shows_kuhns_equilibrium():
    solution = solve(KUHN, "pcfr+", target=1e-6)
    header, *lines = (" ".join(line.split()) for line in solution.table().splitlines())
    assert (header.startswith("Hand"), header.endswith("Moves"), len(lines)) == (True, True, 12)
    assert sum(line.startswith("Q") and line.endswith("pass 0.667, bet 0.333") for line in lines) == 1
    rows = json.loads(json.dumps(solution.policy.rows()))
    assert [row["view"]["hand"][0] for row in rows] == [line.split()[0] for line in lines]


@pytest.mark.filterwarnings("error:The policy")
def test_the_folder_is_a_policy_in_every_command(stored, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    for words in [
        ("eval", KUHN, stored, "random", "--deals", 20),
        ("compare", KUHN, stored, "random", "--others", stored, "--deals", 20),
        ("audit", KUHN, "--policy", stored, "--deals", 20),
        ("play", KUHN, "--opponent", stored, "--pace", 0),
    ]:
        status, _, said = cli(*words)
        assert status == 0, said
    figure = json.loads(cli("exploit", KUHN, stored, "--json")[1])["exploitability"]
    assert figure == Solution.load(stored).exploitability


def test_the_folder_is_an_opponent_in_gymnasium(stored):
    def rewards(opponent):
        env = SeatEnv(KUHN, opponent=opponent)
        return [(env.reset(seed=seed), env.step(env.game.action_id("bet"))[1])[1] for seed in range(40)]

    assert rewards(str(stored)) == rewards(Solution.load(stored).policy) != rewards("random")


def test_the_folder_is_an_opponent_and_a_teacher_in_training(stored, tmp_path):
    from tests.training.runs import same_weights, trained

    for name, teacher in {"folder": str(stored), "random": "random"}.items():
        trained(KUHN, tmp_path / name, steps=256, opponents={str(stored): 1}, clone=teacher, clone_share=0.5)
    assert not same_weights(tmp_path / "folder", tmp_path / "random")


def test_a_tournament_knows_a_solution_by_its_table(stored):
    def fingerprints():
        return [
            each.fingerprint for each in enter([stored, Solution.load(stored).policy], seatview.load(KUHN))
        ]

    before = fingerprints()
    solve(KUHN, out=stored)  # it has met its budget
    assert fingerprints() == before
    solve(KUHN, iterations=51, out=stored)
    assert not set(fingerprints()) & set(before)


def test_worker_processes_play_it_as_threads_do(stored):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        here, there = (
            baselines.tournament(KUHN, [stored, "random"], 40, executor=way) for way in (None, pool)
        )
    assert (here.win_share, here.points) == (there.win_share, there.points)
    assert not there.failures


def test_the_base_install_solves_and_loads(python):
    program = (
        "import sys; sys.modules.update(torch=None, matplotlib=None)\n"
        "import seatview_baselines as baselines\n"
        "baselines.solve('kuhn_poker', out='run')\n"
        "print(baselines.exploitability('kuhn_poker', 'run').exploitability)"
    )
    assert float(python("-c", program)) == solve(KUHN).exploitability


def test_the_command_prints_figures_a_table_or_json(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, printed, said = cli("solve", KUHN, "--table")
    assert (status, printed.count("\n"), "value -0.0555" in printed) == (0, 17, True)
    assert "100% iteration 1,000, exploitability" in said
    assert "pip install matplotlib" in said
    result = json.loads(cli("solve", KUHN, "--iterations", 45, "--json", "--table")[1])
    assert (result["curve"][-1], len(result["table"])) == ([45, result["exploitability"]], 12)
    assert (Solution.load(result["out"]).iterations, len(list(Path("runs").iterdir()))) == (45, 2)
    with pytest.raises(MissingExtra, match="matplotlib"):
        solve(KUHN).plot("curve.png")


def test_a_folder_gets_a_plot(stored):
    with Image.open(stored / convergence.PICTURE) as picture:
        assert (31, 119, 180) in {
            colour for _, colour in picture.convert("RGB").getcolors(10**6)
        }  # the curve
