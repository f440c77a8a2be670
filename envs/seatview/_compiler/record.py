"""Fixed-size records that are NumPy dtypes to Numba and ordinary annotated classes to mypy."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, TypeAlias, get_origin, get_type_hints

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
"""A NumPy array of any type. As a member of a record, it is annotated with `array`."""


@dataclass(frozen=True)
class Storage:
    """How a member of a record is stored. Options and view fields say so through the same two names."""

    dtype: DTypeLike
    shape: tuple[int, ...] = ()


def array(dtype: DTypeLike, *shape: int) -> Storage:
    """Storage for a member that is an array: `hands: Annotated[Array, array(np.int64, 4)]`.

    Args:
        dtype: The NumPy type of an item.
        *shape: The length of each axis, with room for the game's largest variant.
    """
    return Storage(dtype, shape)


Small: TypeAlias = Annotated[int, Storage(np.int16)]
"""A member that is an integer of 16 bits."""
Medium: TypeAlias = Annotated[int, Storage(np.int32)]
"""A member that is an integer of 32 bits."""
Large: TypeAlias = Annotated[int, Storage(np.int64)]
"""A member that is an integer of 64 bits."""
Bits: TypeAlias = Large
"""A member that is a set of up to 63 things. See `bit`."""
Truth: TypeAlias = Annotated[bool, Storage(np.bool_)]
"""A member that is True or False."""


class RecordType(type):
    """Builds a record's dtype from its annotations."""

    dtype: np.dtype[np.void]
    members: dict[str, Any]

    def __init__(cls, *args: Any) -> None:
        super().__init__(*args)
        cls.members = {
            name: hint.__metadata__[0] if get_origin(hint) is Annotated else hint
            for name, hint in get_type_hints(cls, include_extras=True).items()
            if get_origin(hint) is not ClassVar
        }
        for name, member in cls.members.items():
            if not hasattr(member, "dtype"):
                raise TypeError(f"{cls.__name__}.{name} needs a storage type, such as Small or Bits.")
        cls.dtype = np.dtype(
            [(name, member.dtype, getattr(member, "shape", ())) for name, member in cls.members.items()],
            align=True,
        )


class Record(metaclass=RecordType):
    """A struct of fixed size, whose members are declared as annotations: `turn: Small`.

    In a kernel it is a pointer to the record's bytes. In Python it is a copy that holds ints and lists.
    """

    @classmethod
    def read(cls, stored: Any) -> Self:
        """Copy one item of a NumPy array of this record.

        Args:
            stored: The item, such as `states[0]`.
        """
        record = cls()
        for name, member in cls.members.items():
            nested = isinstance(member, type) and issubclass(member, Record)
            setattr(record, name, member.read(stored[name]) if nested else stored[name].tolist())
        return record

    @classmethod
    def zeros(cls, count: int) -> Array:
        """A NumPy array of blank records.

        Args:
            count: Its length.
        """
        return np.zeros(count, cls.dtype)


def clone(records: Array) -> Array:
    """Copy an array of records as bytes; NumPy's own copy goes member by member, far more slowly."""
    return np.frombuffer(bytearray(records.tobytes()), records.dtype)
