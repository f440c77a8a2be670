"""Every test in this folder that takes `game` runs on each variant of each built-in game."""

import pytest

from tests.table import every_variant


@pytest.fixture(params=every_variant(), ids=lambda game: str(game).replace(" ", ""))
def game(request):
    return request.param
