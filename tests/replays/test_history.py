"""The wording of histories, in positions at the table."""

import copy
from dataclasses import replace

import pytest

import seatview
from examples import language_model_agent
from seatview.games import goofspiel
from tests.table import Table, deal, playing


def news(table, *moves):
    """What each seat is told of these moves."""
    env = table.env
    before = [len(env.history(agent)) for agent in env.possible_agents]
    table.play(*moves)
    return [" ".join(env.history(agent)[n:]) for agent, n in zip(env.possible_agents, before, strict=True)]


def test_only_the_seat_that_draws_a_tile_is_told_which():
    table = deal("dominoes(draw=True)", "6-6", "0-0 0-1 0-2 0-3 0-4 0-5 1-1", stock="2-6")
    assert news(table, "open 6-6", "draw", "play 2-6 on 6") == [
        "You opened with 6-6. Opponent drew a tile, stuck on 6. Opponent played 2-6 on 6.",
        "Opponent opened with 6-6. You drew 2-6, stuck on 6. You played 2-6 on 6.",
    ]


def test_a_call_shows_the_dice_and_the_match_goes_on():
    table = deal("liars_dice(dice=2, match=True)", "2 5", "1 3")
    assert news(table, "bid 2x5", "liar")[1].startswith(
        "Opponent bid 2x5. You called liar on 2x5. Shown: you 1 3, opponent 2 5. The bid was true, so you "
        "lost a die. Points: you -1, opponent 0. Score: you -1, opponent 0. Deal 2. You rolled "
    )


@pytest.mark.parametrize(
    ("on_sink", "told"),
    [("cells", "sunk, a ship of length 2 at C2-C3"), ("kind", "sunk, a ship of length 2"), ("flag", "sunk")],
)
def test_a_sinking_tells_what_the_rules_allow(on_sink, told):
    table = deal(f"battleship(size=3, ships=(2,1), on_sink={on_sink})")
    placed = news(table, "place A1 across", "place A3 across", "place C2 down", "place A1 across")[0]
    assert placed.endswith("at A3. Opponent placed a ship of length 2. Opponent placed a ship of length 1.")
    assert news(table, "fire C2", "fire C3", "fire C3")[0] == (
        f"You fired at C2: hit. Opponent fired at C3: miss. You fired at C3: {told}."
    )


def test_a_knock_shows_the_melds_but_not_the_knock_card():
    table = deal("gin_rummy", "AS 2S 3S 4H 5H 6H 9C 9D 9S 5D", "TS JS QS 7C 7D 7S KH KD KC 5C", stock="2H QD")
    own, other = news(table, "pass", "pass", "draw", "knock QD")
    assert "You drew QD. You knocked, with QD face down." in own
    assert other == (
        "Opponent passed on 2H. You passed on 2H. Opponent drew a card. Opponent knocked. Opponent showed "
        "[9S 9D 9C] [AS 2S 3S] [4H 5H 6H], deadwood 5 (5D). You showed [7S 7D 7C] [KH KD KC] [TS JS QS], "
        "deadwood 5 (5C). You undercut the knock. Points: you 25, opponent 0. You won."
    )


def test_a_trick_of_hokm():
    table = deal("hokm", "KS", "AS", "2S", "3S").play("trump H")
    assert news(table, "play KS", "play AS", "play 2S", "play 3S")[2] == (
        "Partner led KS. Previous played AS. You played 2S. Next played 3S. "
        "Previous took trick 1: your team 0, the other team 1."
    )


def test_a_buy_and_a_partly_laid_goal():
    table = deal("contract_rummy", "2S 2H 2D 5S 5H 5D 9C TC JC KD", stock="7H 8D QC")
    assert news(table, "draw", "pass", "buy") == [
        "You declined 7H. Next did not buy 7H. Previous bought 7H. Previous drew a card as the penalty. "
        "You drew QC.",
        "Previous declined 7H. You did not buy 7H. Next bought 7H. Next drew a card as the penalty. "
        "Previous drew a card.",
        "Next declined 7H. Previous did not buy 7H. You bought 7H. You drew 8D as the penalty. "
        "Next drew a card.",
    ]
    assert news(table, "lay 2S 2H 2D") == ["You set aside, as yet unseen, [2S 2H 2D].", "", ""]
    assert news(table, "lay 5S 5H 5D")[1] == "Previous went down with [2S 2H 2D] [5S 5H 5D]."


def test_the_draws_and_refills_of_contract_rummy_add_up():
    env = seatview.env("contract_rummy(round=7)")
    list(playing(env, seed=0))
    view, history = env.view("player_0"), env.history("player_0")
    assert history.count("The pile was shuffled into a new stock.") == min(view.refills, 2) > 0
    for name, held in zip(("You", "Next", "Previous"), view.hand_counts, strict=True):
        verbs = [line.split()[1] for line in history if line.startswith(f"{name} ")]
        gained = sum(map(verbs.count, ("took", "bought", "drew")))
        assert held == 12 + gained - verbs.count("discarded") - verbs.count("added") - 12 * ("went" in verbs)


def test_a_hidden_bid_is_never_told():
    table = Table("goofspiel(cards=3, bids=hidden)", {"stock": [2, 3, 1]})
    assert news(table, "bid 3") == ["", ""]
    assert news(table, "bid 1")[1] == "You bid 1: opponent took the prize. Prize 3 was turned up."


def test_a_turn_of_a_duel():
    table = deal("duel(health=3)", "water fire fire", "grass fire water")
    assert news(table, "strike", "switch 2")[0] == (
        "Turn 1: you chose strike, and opponent chose switch 2. Opponent sent in creature 2 (fire). "
        "Opponent's creature 2 (fire) lost 3 health, and fell. Opponent sent in creature 1 (grass)."
    )


def test_a_game_without_events_is_told_by_its_fields():
    table = Table(seatview.load(replace(goofspiel.SPEC, events=None), cards=3), {"stock": [2, 3, 1]})
    assert table.env.history("player_0")[0].startswith("Hand: 1 2 3; Opponent hand: 1 2 3; Prize: 2; ")
    assert news(table, "bid 3") == ["Pending: 3.", ""]


def test_nothing_is_worded_until_it_is_asked_for_and_then_only_once():
    calls = []
    spec = replace(goofspiel.SPEC, events=lambda before, after: [str(calls.append(after))])
    table = Table(seatview.load(spec), {}).play("bid 1", "bid 2")
    assert calls == []
    table.env.history("player_0").clear()
    assert len(table.env.history("player_0")) == len(calls) == 3


def test_a_history_is_of_one_episode_and_one_copy():
    env = seatview.env("dominoes")
    for call in (lambda: env.history("player_0"), env.replay):
        with pytest.raises(seatview.OutOfOrder):
            call()
    table = deal("dominoes", "6-6")
    opening, twin = table.env.history("player_0"), copy.deepcopy(table)
    with pytest.raises(seatview.IllegalAction):
        table.play("pass")
    with pytest.raises(seatview.InvalidInput):
        table.env.reset(options={"first": 9})
    assert table.play("open 6-6").env.history("player_0") == [*opening, "You opened with 6-6."]
    assert twin.env.history("player_0") == opening
    table.env.reset()
    assert len(table.env.history("player_0")) == len(opening)
    with pytest.raises(seatview.InvalidInput, match="Did you mean player_1"):
        table.env.history("player1")


@pytest.mark.parametrize("game", seatview.registry.BUILT_IN)
def test_the_language_model_example_plays_every_game(game):
    prompts = []

    def model(prompt):
        prompts.append(prompt)
        return language_model_agent.scripted_model(prompt)

    env = language_model_agent.play(model, game, seed=0)
    assert env.terminations["player_0"]
    assert "is no legal move" in prompts[1]
    assert env.history("player_0")[0] in prompts[-1]


def test_a_model_that_never_names_a_move_is_an_error(capsys):
    with pytest.raises(seatview.PolicyError):
        language_model_agent.play(lambda prompt: "Let me think.", "dominoes", seed=0)
    language_model_agent.main()
    assert capsys.readouterr().out.endswith("won.\n")
