"""`seatview play`."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from seatview._support.console import asides_to_stderr
from seatview._support.files import check_savable, user_path
from seatview.cli.terminal import screen
from seatview.cli.terminal.session import Quit, Session
from seatview.cli.terminal.wording import line_up, outcome
from seatview.core.options import check_whole
from seatview.core.rng import check_seed
from seatview.core.text import agent_name
from seatview.engine.game import Game, load_game
from seatview.engine.policy import baseline_names, find_policy
from seatview.errors import InvalidInput


def play_command(
    game: str,
    *,
    opponent: str | None = None,
    humans: int | None = None,
    seat: list[int] | None = None,
    pace: float = screen.PACE.default,
    seed: int | None = None,
    hints: str | None = None,
    save: Path | None = None,
) -> None:
    """Play in the terminal, seeing only your own seat.

    Args:
        game: A name, with options if you like: "dominoes(match=True)".
        opponent: The bot in every empty seat: a baseline, a checkpoint folder, or module:attribute. By
            default the game's heuristic, or pimc if it has none.
        humans: How many people share this terminal; 1 by default. With 0, watch the bots from --seat.
        seat: The first person's seat, from 0; the others sit after it. Or give it once for each person.
        pace: Seconds before each move of a bot is shown.
        seed: Decides the deals and the bots' random streams. By default it is drawn, and told at the end.
        hints: The bot that gives hints. The default is the same as for --opponent.
        save: Write a replay to this file, even if the game is cut short.
    """
    loaded, seed, pace = load_game(game), check_seed(seed), screen.PACE.check("pace", pace)
    seats = [check_whole("seat", each, 0, loaded.num_seats - 1) for each in seat or [0]]
    people = _seat_people(loaded, humans, seats)
    if save is not None:
        check_savable(user_path(save))
    usual = "heuristic" if "heuristic" in baseline_names(loaded) else "pimc"
    with asides_to_stderr():
        bot = find_policy(usual if opponent is None else opponent, loaded)
        adviser = partial(find_policy, usual if hints is None else find_policy(hints, loaded), loaded)
    session = Session(loaded, seed, people, seats[0], bot, adviser, pace)

    print(line_up(loaded, session.players))
    if not session.shared:
        print('Type a move, or "help".' if people else f"You watch as {agent_name(seats[0])}.", end="\n\n")
    try:
        with screen.private_screen() if session.shared else nullcontext(), suppress(Quit, EOFError):
            session.play()
        if session.done and session.viewer is not None:
            if session.shared:
                print(f"The end, as {agent_name(session.viewer)} saw it:", *session.last_news, sep="\n")
            else:
                print(f"\n{session.env.view(agent_name(session.viewer))}")
    finally:
        replay = replace(session.env.replay(), players=tuple(session.players))
        if save is not None:
            replay.save(save)
        print(f"\n{outcome(replay)} The seed was {seed}." + (f" Saved as {save}." if save else ""))


def _seat_people(game: Game, humans: int | None, seats: Sequence[int]) -> list[int]:
    count = len(seats) if humans is None else check_whole("humans", humans, 0, game.num_seats)
    if len(seats) == 1:
        return [(seats[0] + person) % game.num_seats for person in range(count)]
    if len(set(seats)) != len(seats) or len(seats) != count:
        raise InvalidInput("Give --seat once, or once for each person with a different seat each time.")
    return list(seats)
