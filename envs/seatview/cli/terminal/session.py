"""One game at the terminal. Whatever is shown comes from the view of the person who has the screen."""

import copy
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from seatview._support.console import asides_to_stderr
from seatview._support.naming import plain
from seatview.api.aec import AECEnv
from seatview.cli.terminal import screen
from seatview.cli.terminal.typed import list_moves, read_move
from seatview.core.text import agent_name
from seatview.engine.game import Game
from seatview.engine.policy import Player, Policy, has_memory, policy_name, policy_stream
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput

HELP = """\
Type a move, or any part of it that fits only one. Enter alone plays a move that is forced.
  hint     ask a bot what it would do with your view
  moves    list every legal move
  view     show your view again
  history  show all that you have witnessed
  leave    give your seat to a bot
  quit     stop the game"""

_ONLY_GAME = np.zeros(1, np.int64)


class Quit(Exception):
    """Somebody has stopped the game."""


class Session:
    def __init__(
        self,
        game: Game,
        seed: int,
        people: Sequence[int],
        watched: int,
        bot: Policy,
        adviser: Callable[[], Policy],
        pace: float,
    ) -> None:
        """`watched` is the seat that is shown if nobody plays. `adviser` is called at the first hint."""
        self.game, self.env = game, AECEnv(game)
        self.env.reset(seed=seed)
        self.shared = len(people) > 1
        self.players = ["human" if seat in people else policy_name(bot) for seat in range(game.num_seats)]
        self.viewer = None if self.shared else watched
        self.last_news: list[str] = []
        self._people, self._seed, self._pace = set(people), seed, pace
        self._bot, self._adviser = Player(bot, game), cache(lambda: Player(adviser(), game))
        self._streams = [policy_stream(seed, seat) for seat in range(game.num_seats)]
        self._printed = 0  # lines of the viewer's history
        self._at_last_move = [0] * game.num_seats  # the length of each seat's history
        self._turns: list[list[Observation]] = [[] for _ in range(game.num_seats)]  # that people played

    @property
    def done(self) -> bool:
        return self.env.terminations[self.env.agent_selection]

    def play(self) -> None:
        """Play to the end, unless Quit or EOFError is raised."""
        self._tell()
        while not self.done:
            seat = self.env.possible_agents.index(self.env.agent_selection)
            action = self._ask_person(seat) if seat in self._people else None
            by_bot = action is None
            if not by_bot:
                self._turns[seat].append(self._observe(seat))
            self.env.step(self._choice(self._bot, seat, self._streams[seat]) if by_bot else action)
            self._tell(self._pace * by_bot)

    def _observe(self, seat: int) -> Observation:
        return {key: value[np.newaxis] for key, value in self.env.observe(agent_name(seat)).items()}

    def _choice(self, player: Player, seat: int, rng: np.random.Generator) -> int:
        with asides_to_stderr():
            return player.choose_for(self._observe(seat), _ONLY_GAME, seat, rng).item()

    def _catch_up(self, player: Player, seat: int) -> None:
        """Show a policy with memory the turns that a person has had in this seat."""
        if has_memory(player.policy):
            rng = policy_stream(self._seed, "earlier turns", seat)
            with asides_to_stderr():
                for obs in self._turns[seat]:
                    player.choose_for(copy.deepcopy(obs), _ONLY_GAME, seat, rng)

    def _tell(self, delay: float = 0.0) -> None:
        """Print what the viewer has not read yet. A move that it cannot see takes no time."""
        if self.viewer is not None and (news := self.env.history(agent_name(self.viewer))[self._printed :]):
            screen.pause(delay)
            print(*news, sep="\n", flush=True)
            self._printed += len(news)
            self.last_news = news

    def _hand_over(self, seat: int) -> None:
        if self.viewer is not None:
            screen.pause(self._pace)  # to read what came of the last move
        screen.erase()
        screen.drop_typed_ahead()
        if plain(screen.ask(f"Pass the keyboard to {agent_name(seat)}, who presses Enter. ")) == "quit":
            raise Quit
        screen.erase()
        print(f'You are {agent_name(seat)}. Type a move, or "help".\n')
        self.viewer, self._printed = seat, self._at_last_move[seat]
        self._tell()

    def _ask_person(self, seat: int) -> int | None:
        """Their move, or None if they leave."""
        if seat != self.viewer:
            self._hand_over(seat)
        self._at_last_move[seat] = self._printed
        agent = agent_name(seat)
        view = self.env.view(agent)
        legal = view.legal_actions()
        table = f"\n{view}\nLegal: {list_moves(self.game, legal)}"
        answers: dict[str, Callable[[], str]] = {
            "help": lambda: HELP,
            "?": lambda: HELP,
            "hint": lambda: self._hint(seat),
            "moves": lambda: list_moves(self.game, legal, in_full=True),
            "view": lambda: table,
            "history": lambda: "\n".join(self.env.history(agent)),
        }
        print(table)
        while True:
            text = screen.ask(f"{agent}> ")
            word = plain(text)
            if word not in map(self.game.action_name, legal):  # a game's own move outranks a command
                if word in ("quit", "exit", "q"):
                    raise Quit
                if word == "leave":
                    self._leave(seat)
                    return None
                if word in answers:
                    print(answers[word]())
                    continue
            try:
                return read_move(self.game, text, legal)
            except InvalidInput as error:
                print(error)

    def _hint(self, seat: int) -> str:
        """From a stream of its own, so that asking changes no bot's moves, and asking twice no answer."""
        adviser, rng = self._adviser(), policy_stream(self._seed, "hint", seat, self._printed)
        adviser.forget(_ONLY_GAME)
        self._catch_up(adviser, seat)
        move = self.game.action_name(self._choice(adviser, seat, rng))
        return f"Hint from {policy_name(adviser.policy)}: {move}"

    def _leave(self, seat: int) -> None:
        self._people.remove(seat)
        self._catch_up(self._bot, seat)
        name = policy_name(self._bot.policy)
        self.players[seat] = f"human, then {name}"
        if self.shared and self._people:
            screen.erase()
            self.viewer = None
        print(f"{name} takes over from {agent_name(seat)}.")
        screen.pause(self._pace)
