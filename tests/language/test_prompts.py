import re
from dataclasses import replace

import pytest

import seatview
from seatview.core.options import options_of
from seatview.language import Prompter, refusal_text, rules_in_brief
from tests.table import every_variant

# The last option of each must change the rules in brief.
CHANGES = {
    "battleship": [{"size": 9}, {"ships": (3, 2)}, {"placement": "random"}, {"on_sink": "flag"}],
    "contract_rummy": [{"seats": 4}, {"round": 2}, {"buys": 1}, {"buy_ahead": True}],
    "dominoes": [{"seats": 4}, {"draw": True}, {"opening": "highest"}, {"match": True, "target": 7}],
    "duel": [{name: 7} for name in ("health", "strong", "even", "weak", "ambush", "turns")],
    "gin_rummy": [
        *({name: 7} for name in ("knock", "gin_bonus", "undercut_bonus")),
        *({"oklahoma": True}, {"match": True, "target": 7}),
    ],
    "goofspiel": [{"cards": 5}, {"bids": "hidden"}, {"prizes": "descending"}],
    "hanabi": [{name: 4} for name in ("seats", "colors", "ranks", "hand_size", "hints", "lives")],
    "hokm": [{"match": True, "target": 3}],
    "holdem": [{"seats": 3}, {"blinds": (2, 4)}, {"betting": "no_limit", "raises": (75,)}],
    "liars_dice": [{"dice": 1}, {"seats": 3}, {"ones": "plain"}, {"faces": 4}],
    "dark_hex": [{"abrupt": True}],
    "phantom_ttt": [{"abrupt": True}],
}


@pytest.fixture
def seat():
    env = seatview.env("kuhn_poker")
    env.reset(seed=0, options={"hands": ["Q", "K"]})
    env.step(env.game.action_id("bet"))
    return env.game, env.view("player_1"), env.history("player_1")


def test_a_prompt_has_the_rules_the_history_the_view_and_the_legal_moves(seat):
    game, view, history = seat
    prompt = Prompter(game)(view, history)
    assert prompt.startswith(rules_in_brief(game))
    assert prompt.removeprefix(rules_in_brief(game)) == (
        "\n\nWhat has happened:\nYou were dealt K, and act second.\nOpponent bet.\n\n"
        f"What you see now:\n{view}\n\nLegal moves:\n- pass\n- bet\n\n"
        'You may reason first. End your reply with a line "Move: <one of the legal moves>".'
    )


def test_a_template_or_a_function_changes_it(seat):
    game, view, history = seat
    assert Prompter(game, '{moves} {{"move": ...}}')(view, history) == '- pass\n- bet {"move": ...}'
    assert Prompter(game, lambda parts: f"{parts.view.hand} {parts.moves[1]}")(view, history) == "['K'] bet"
    with pytest.raises(seatview.InvalidInput, match="returns text, not None"):
        Prompter(game, lambda parts: None)(view, history)


@pytest.mark.parametrize(
    ("template", "reason"),
    [
        ("{histroy}", "Did you mean history"),
        ('{view} {"move": 1}', "written twice"),
        ("{view", "cannot be read"),
        ("{view:d}", "cannot be read"),
        ("Play well.", "tells nothing"),
        (3, "template or a function"),
    ],
)
def test_a_bad_template_is_refused_at_once(template, reason):
    with pytest.raises(seatview.InvalidInput, match=reason):
        Prompter(seatview.load("kuhn_poker"), template)


def test_a_refusal_quotes_only_the_end_of_a_long_reply():
    text = refusal_text("blah " * 10_000 + "pass or bet", "Name just one.")
    assert len(text) < 1100
    assert text.endswith("pass or bet\nThat was refused: Name just one. Try again.")


@pytest.mark.parametrize("game", every_variant(), ids=str)
def test_the_rules_name_every_kind_of_move_and_quote_only_real_ones(game):
    rules = rules_in_brief(game)
    quoted = re.findall(r'"([^"]+)"', rules)
    verbs = {name.split()[0] for name in game.action_names[1:]}
    unused = {"draw"} if game.name == "dominoes" and not game.rules.draw else set()
    unused |= {"place"} if game.rules.get("placement") == "random" else set()
    assert {move.split()[0] for move in quoted} == verbs - unused
    assert [move for move in quoted if move not in verbs and move not in game.action_names] == []
    assert len(rules) < 2000


@pytest.mark.parametrize("name", seatview.game_names())
def test_every_option_shows_in_the_rules(name):
    game, changes = seatview.load(name), CHANGES.get(name, [])
    in_the_view = {"stack"}
    assert {"match", "reward", *in_the_view}.union(*changes) >= set(options_of(game.spec.Rules))
    for change in changes:
        *others, _ = change.items()
        assert rules_in_brief(seatview.load(name, **change)) != rules_in_brief(
            seatview.load(name, **dict(others))
        )
    is_longer = rules_in_brief(seatview.load(name, match=True)) != rules_in_brief(game)
    assert is_longer == bool(game.spec.match_winners)
    if not game.traits.cooperative:
        assert len({rules_in_brief(seatview.load(name, reward=reward)) for reward in ("win", "points")}) == 2


def test_a_game_without_a_brief_is_told_by_what_it_declares():
    rules = rules_in_brief(seatview.load(replace(seatview.load("goofspiel").spec, brief=None), cards=5))
    assert "both bid a card for each prize at once" in rules
    assert "The option cards is 5. The cards in each hand, and the prizes." in rules
    assert "In your view, prize: " in rules
