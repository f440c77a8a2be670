import numpy as np
import pytest

from seatview.core.positions import refuse_stock
from seatview.errors import InvalidInput


@pytest.mark.parametrize(
    ("empty", "stock"), [("", "AS"), (" ", 0), ([], [0]), ((), {}), (np.zeros(0), np.zeros(2))]
)
def test_a_game_without_a_stock_takes_only_an_empty_one(empty, stock):
    refuse_stock({"stock": empty})
    with pytest.raises(InvalidInput, match="no stock"):
        refuse_stock({"stock": stock})
