import gymnasium
import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview import InvalidInput
from seatview_baselines import evaluate, exploitability, load, mixture
from tests.baselines.outside.models import first

GAME = "leduc_poker"


class Pure:
    """Always the legal move at this place in the list."""

    def __init__(self, place):
        self.place, self.name = place, f"pure{place}"

    def act(self, obs, rng):
        return np.flatnonzero(obs["action_mask"])[self.place]

    def probabilities(self, obs):
        return np.eye(len(obs["action_mask"]))[self.act(obs, None)]


def best_reply(game, seat, members):
    """By a plain walk, in which the member is drawn before the deal and stays hidden."""

    def respond(nodes):
        value, alike = 0.0, {}
        while nodes:
            node, member, reach = nodes.pop()
            if node.done:
                value += reach * node.returns[seat]
            elif node.is_chance:
                nodes += [(node.child(each), member, reach * p) for each, p in node.chance_outcomes()]
            elif node.to_move == seat:
                alike.setdefault(node.key(), []).append((node, member, reach))
            else:
                chances = member.probabilities(node.observe(1 - seat))
                nodes += [
                    (node.child(a), member, reach * chances[a]) for a in node.legal_actions() if chances[a]
                ]
        for group in alike.values():
            moves = group[0][0].legal_actions()
            value += max(respond([(node.child(a), *rest) for node, *rest in group]) for a in moves)
        return value

    return respond([(game, member, weight) for member, weight in members])


def test_a_member_is_drawn_by_its_weight_for_each_game_and_plays_all_of_it():
    low, high, mixed = (
        evaluate("dominoes", policy, Pure(0), 400).outcomes["points"]
        for policy in (Pure(0), Pure(-1), {Pure(0): 3, Pure(-1): 1})
    )
    assert ((mixed == low) | (mixed == high)).all()
    assert (mixed == low)[low != high].mean() == pytest.approx(0.75, abs=0.05)


@pytest.mark.parametrize(
    "given",
    [
        "mixture(heuristic=3, random=1)",
        " Mixture( 'heuristic' = .75 , random=0.25, pimc(samples=2)=0, )",
        {"heuristic": 3, "random": 1},
        [("heuristic", 6), ("random", 2)],
        mixture({"heuristic": 0.75, "random": 0.25}),
    ],
)
def test_every_way_to_write_one_plays_alike(given):
    result = evaluate(GAME, given, "random", 300, workers=2)
    assert result == evaluate(GAME, "mixture(heuristic=0.75, random=0.25)", "random", 300)
    assert result.policy == "mixture(heuristic=0.75, random=0.25)"


def test_one_goes_wherever_a_policy_does():
    given = {baselines.text_policy(first): 1, "random": 1}
    assert 0 < evaluate(GAME, given, "random", 10, concurrency=3).conduct["policy"].replies < 40
    result = baselines.tournament(GAME, ["mixture(heuristic, random)", "random"], 30)
    assert result.points[0][1] == evaluate(GAME, "mixture(heuristic, random)", "random", 30).points

    def returns(opponent):
        env, paid = gymnasium.make("seatview/dominoes-v0", opponent=opponent, reward="points", seat=0), []
        for seed in range(30):
            (_, info), done = env.reset(seed=seed), False
            while not done:
                _, reward, done, _, info = env.step(np.flatnonzero(info["action_mask"])[0])
            paid.append(reward)
        return np.array(paid)

    low, high, mixed = map(returns, (Pure(0), Pure(-1), mixture([Pure(0), Pure(-1)])))
    assert ((mixed == low) | (mixed == high)).all()
    assert (mixed != low).any()
    assert (mixed != high).any()


def test_its_exact_exploitability_is_that_of_a_hidden_draw():
    game = seatview.load(GAME)
    members = [(Pure(-1), 0.3), (load("random", game), 0.5), (Pure(1), 0.2)]
    result = exploitability(game, members)
    expected = np.mean([best_reply(game.root(), seat, members) for seat in range(2)])
    assert (result.method, result.exploitability) == ("exact", pytest.approx(expected, abs=1e-9))

    class AtEachMove(Pure):
        def probabilities(self, obs):
            return sum(weight * member.probabilities(obs) for member, weight in members)

    assert abs(exploitability(game, AtEachMove(0)).exploitability - expected) > 0.01


def test_a_member_without_probabilities_makes_it_an_estimate():
    exact = exploitability(GAME, {Pure(-1): 1, "random": 1})
    result = exploitability(GAME, {Pure(-1).act: 1, "random": 1}, samples=2)
    assert (result.method, result.exploitability) == ("estimate", pytest.approx(exact.exploitability))


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("mixture()", "Write it as mixture"),
        ("mixture(random=1", "Write it as mixture"),
        ("mixture(random=much)", "is not a number"),
        ("mixture(random=-1)", "The weight of 'random' must be"),
        ({"random": 0}, "A mixture needs at least one policy"),
        ({"random": 1, "heuristik": 0}, "Did you mean heuristic"),
    ],
)
def test_a_mistake_is_named(given, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        load(given, GAME)
