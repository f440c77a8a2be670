"""The errors that a caller can cause. The command line prints each as one line."""


class SeatviewError(Exception):
    """The base of every error in this module."""


class InvalidInput(SeatviewError, ValueError):
    """A name, option, position, observation or file that cannot be used."""


class Unsupported(InvalidInput):
    """A game that lacks a part, or a trait, that the call needs."""


class IllegalAction(InvalidInput):
    """An action that the rules do not allow this seat now. The game is as it was."""


class NotAnAction(IllegalAction, TypeError):
    """A value that is no action in any position, such as a float or a bool."""


class OutOfOrder(SeatviewError, RuntimeError):
    """A call at the wrong time, such as a step before the first reset."""


class PolicyError(SeatviewError, RuntimeError):
    """A policy raised, or chose an action that its mask forbids."""


class MissingExtra(SeatviewError, ImportError):
    """A feature whose optional dependencies are not installed."""


class KernelError(SeatviewError):
    """A kernel that cannot be compiled. The message gives its file, its line and the reason."""


class UnsupportedNumba(SeatviewError, ImportError):
    """The installed Numba differs in an internal part that the kernels rely on."""
