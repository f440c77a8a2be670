import numpy as np

from seatview._compiler.memory import address_of, at_address
from seatview.core import Large, Record, Small, driver, local


class Pair(Record):
    small: Small
    large: Large


@driver
def write_through_addresses(pairs):
    pair = local(Pair)
    at_address(Pair, address_of(pair)).large = 7
    at_address(Pair, address_of(pairs[1])).small = pair.large
    return address_of(pairs[1])


def test_an_address_leads_back_to_its_record():
    pairs = Pair.zeros(2)
    assert write_through_addresses(pairs) == pairs.ctypes.data + pairs.itemsize
    assert np.array_equal(pairs["small"], [0, 7])
