from __future__ import annotations

import copy
from typing import Any, TypeVar

from tickmarch.training._batch import Batch, Names

Self = TypeVar("Self")


def _construct(kind: type[Self], arguments: dict[str, Any]) -> Self:
    return kind(**arguments)


class Common:
    """What the three forms of environment share."""

    _batch: Batch
    _arguments: dict[str, Any]  # of the constructor

    @property
    def names(self) -> Names:
        return self._batch.names

    def clone(self: Self) -> Self:
        """A copy that goes on exactly as this one would, bots and later seeds included."""
        return copy.deepcopy(self)

    def __deepcopy__(self: Self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        for name, value in vars(self).items():
            # Spaces can be large, and these do not change.
            is_constant = name == "_arguments" or "observation_space" in name
            vars(twin)[name] = value if is_constant else copy.deepcopy(value, memo)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """As with Gymnasium's own environments, a pickle holds only the arguments."""
        return _construct, (type(self), self._arguments)
