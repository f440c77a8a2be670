"""`seatview list` and `seatview show`: what there is to play, read from the games' own declarations."""

from itertools import groupby
from typing import Any

import seatview
from seatview._support.console import asides_to_stderr, print_json, print_table
from seatview.core.options import options_of
from seatview.engine.game import Game
from seatview.engine.policy import baseline_names

Rows = list[dict[str, Any]]


def overview(game: Game) -> dict[str, Any]:
    return {
        "name": game.name,
        "id": game.id,
        "summary": game.spec.summary,
        "num_seats": game.num_seats,
        "traits": game.traits.names(),
        "num_actions": game.num_actions,
        "observation_size": game.observation_size,
        "policies": baseline_names(game),
    }


def option_rows(game: Game) -> Rows:
    values = game.rules.to_dict()
    return [
        {"option": name, "value": values[name], "allowed": option.allowed, "meaning": option.doc}
        for name, option in options_of(game.spec.Rules).items()
    ]


def view_rows(game: Game) -> Rows:
    rows = []
    for name, field in game.layout.fields.items():
        kind = field.meaning(game.rules_record) + "".join(f", per {axis.name}" for axis in field.repeats)
        where = game.layout.slices[name]
        rows.append(
            {"field": name, "floats": f"{where.start}:{where.stop}", "kind": kind, "meaning": field.doc}
        )
    return rows


def action_rows(game: Game) -> Rows:
    """Runs of actions that begin with the same word."""
    rows = []
    for _, run in groupby(enumerate(game.action_names), key=lambda action: action[1].split()[0]):
        (first, first_name), *rest = run
        ends = f" to {rest[-1][0]}" if rest else "", f" ... {rest[-1][1]}" if rest else ""
        rows.append({"ids": f"{first}{ends[0]}", "actions": first_name + ends[1]})
    return rows


def list_games(*, json: bool = False) -> None:
    """List the games and their baselines.

    Args:
        json: Print JSON.
    """
    with asides_to_stderr():
        games = [overview(seatview.load(name)) for name in seatview.game_names()]
    if json:
        print_json(games)
        return
    rows = [(game["name"], game["summary"], ", ".join(game["policies"])) for game in games]
    print_table("Games", ("game", "about", "policies"), rows)


def show(game: str, *, json: bool = False) -> None:
    """Describe a game: its options, view and actions.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        json: Print JSON.
    """
    with asides_to_stderr():
        loaded = seatview.load(game)
        about = overview(loaded)
    tables = {"options": option_rows(loaded), "view": view_rows(loaded)}
    if json:
        print_json({**about, "rules": loaded.rules.to_dict(), **tables, "actions": loaded.action_names})
        return
    print(f"{loaded.id}: {about['summary']}")
    print(
        f"{loaded.num_seats} seats, {loaded.num_actions} actions, {loaded.observation_size} floats observed"
    )
    print(f"Traits: {', '.join(about['traits'])}\n")
    tables["actions"] = action_rows(loaded)
    tables["policies"] = [{"policy": name, "about": doc} for name, doc in about["policies"].items()]
    for title, rows in tables.items():
        print_table(title.capitalize(), list(rows[0]), [list(row.values()) for row in rows])
    env = seatview.env(loaded, render_mode="ansi")
    env.reset(seed=0)
    print(env.render())
