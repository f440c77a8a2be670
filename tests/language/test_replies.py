import pytest

import seatview
from seatview.language import InvalidReply, read_reply
from tests.table import every_variant

POKER = "leduc_poker", "fold, call, raise"
CARDS = "hokm", "play 7H, play 8H, play TH"
TILES = "dominoes", "play 3-5 on 3, play 3-5 on 5, play 2-5 on 5"
BIDS = "goofspiel", "bid 1, bid 2, bid 12"
DICE = "liars_dice", "liar, bid 2x5, bid 3x5"
SIZES = "holdem(betting=no_limit)", "fold, call, raise 50%, raise 100%, all in"
HINTS = "hanabi", "play 1, play 2, hint 1 R, hint 1 1"


def read(table, reply):
    game = seatview.load(table[0])
    return game.action_name(read_reply(game, reply, [game.action_id(name) for name in table[1].split(", ")]))


@pytest.mark.parametrize(
    "reply",
    [
        *(
            "call",
            " CALL.\r\n",
            '"call"',
            "\u201cCall\u201d",
            "**Call**",
            "`call`",
            "- call",
            "```text\ncall\n```",
        ),
        *("Move: call", "**Move:** `call`", "### Move:\ncall", "Final answer: Call!", "> move = _call_"),
        "I could fold or raise. Move: call",
        "Move: call (to see the board)",
        "Move: call\nA raise is too dear, and to fold is too weak.",
        "Move: fold\nNo, that is too weak.\nFinal answer: call",
        'You said to end with "Move: <one of the legal moves>".\nMove: <one of the legal moves>\nMove: call',
        "<think>fold? raise? Move: fold</think>\ncall",
        "Maybe fold.\nfold</think>I call.",
        "<answer>call</answer>",
        "Not fold: \\boxed{\\text{call}}",
        '```json\n{"reason": "do not fold", "move": "call"}\n```',
        "To fold is weak, and to raise is rash.\n\ncall",
        "Sure! I think the best move here is **call**.",
        "I won't fold, so I'll call.",
        "I call. It would be silly to fold with a king.",
        "Call, because a raise risks too much.",
        "Let's go with 'call' here, rather than raise.",
        "Wait, let me think. Hmm, call.",
        "If I raise, they might fold. I\u2019m going to call.",
        "Given the odds, call is the best choice.",
        "I think I would like to call this time",
    ],
)
def test_a_reply_as_models_write_it(reply):
    assert read(POKER, reply) == "call"


@pytest.mark.parametrize(
    ("table", "reply", "move"),
    [
        (CARDS, "7h", "play 7H"),
        (CARDS, "Move: 10\u2665", "play TH"),
        (CARDS, "Next led 9H, so I play TH to win the trick.", "play TH"),
        (CARDS, "I play as the Hakem would. I play 7H, as it is low.", "play 7H"),
        (TILES, "I'll play 5-3 on 5.", "play 3-5 on 5"),
        (TILES, "Move: play [2|5]", "play 2-5 on 5"),
        (BIDS, "I bid 12.", "bid 12"),
        (BIDS, "Move: 1", "bid 1"),
        (DICE, "Opponent bid 2x4. I hold two 5s, so I bid 3x5.", "bid 3x5"),
        (DICE, "**bid 2*5**", "bid 2x5"),
        (DICE, "Liar!", "liar"),
        (SIZES, "I'm going all-in!", "all in"),
        (SIZES, "Move: raise 100%", "raise 100%"),
        (HINTS, "I will hint 1 red.", "hint 1 R"),
    ],
)
def test_labels_are_read_as_people_type_them(table, reply, move):
    assert read(table, reply) == move


@pytest.mark.parametrize(
    ("table", "reply"),
    [
        *(
            (POKER, reply)
            for reply in ("fold or call", "call, raise", "- fold\n- call\n- raise", "fold call")
        ),
        (POKER, "Move: fold\nMove: call"),
        (POKER, "Move: call or raise"),
        (POKER, "I call. No, wait: I fold."),
        (POKER, "I could fold. I could call."),
        (POKER, "I will fold or call."),
        (CARDS, "I play 7H or 8H."),
        (CARDS, "Move: play 7H, 8H"),
        (CARDS, "Move: play AS or play 7H"),
        (TILES, "play 3-5"),
        (HINTS, "1"),
    ],
)
def test_it_never_guesses_between_two_moves(table, reply):
    with pytest.raises(InvalidReply, match="more than one move"):
        read(table, reply)


@pytest.mark.parametrize(
    ("table", "reply", "reason"),
    [
        *((POKER, reply, "no answer") for reply in ("", " \n", "<think>I call. Move: call")),
        *((POKER, reply, "is text") for reply in (None, 2, b"call")),
        *(
            (POKER, reply, "does not choose")
            for reply in ("2", "c", "...", "I will not fold.", "Should I fold?")
        ),
        (POKER, "I'm calling, since to fold is bad.", "does not choose"),
        (POKER, "I don't want to fold.", "does not choose"),
        (POKER, "I recall nothing.", "does not choose"),
        (POKER, "I like to call.\nMove: the safest one", "'the safest one' is no legal move"),
        (POKER, "Move: riase", 'Did you mean "raise"'),
        pytest.param(POKER, "call " * 50_000, "longer than", id="flood"),
        (CARDS, "play 7H is possible.\nMove: play AS", '"play AS" is not legal now'),
        (CARDS, "wait", '"wait" is not legal now'),
        (BIDS, "bid 13", '"bid 13" is not legal now'),
        (BIDS, "bid -1", "does not choose"),
        (BIDS, "-1", "does not choose"),
        (BIDS, "bid 1.5", "does not choose"),
        (DICE, "Opponent bid 2x5.", "does not choose"),
    ],
)
def test_a_refusal_gives_its_reason(table, reply, reason):
    with pytest.raises(InvalidReply, match=reason):
        read(table, reply)


@pytest.mark.parametrize("game", every_variant(), ids=str)
def test_every_move_of_every_game_is_read_as_itself(game):
    legal = range(1, game.num_actions)
    for action in legal[:: 1 + game.num_actions // 40]:
        for form in ("{}", "Let me see.\n**Move:** {}.", 'Hmm. I choose "{}", as it seems best.'):
            assert read_reply(game, form.format(game.action_names[action]), legal) == action
