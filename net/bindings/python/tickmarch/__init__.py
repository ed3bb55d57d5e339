"""A client for the Tickmarch RTS server. Distances are in cells."""

from tickmarch.client import Client, TickmarchError
from tickmarch.values import (
    Cause,
    Event,
    EventKind,
    Match,
    NoticeKind,
    OrderKind,
    State,
    Status,
    Unit,
    UnitType,
)

__all__ = [
    "Cause",
    "Client",
    "Event",
    "EventKind",
    "Match",
    "NoticeKind",
    "OrderKind",
    "State",
    "Status",
    "TickmarchError",
    "Unit",
    "UnitType",
]
