"""What a client returns. Kinds are plain ints where a newer server may send unknown ones."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple


class State(IntEnum):
    CONNECTING = 0
    PLAYING = 1
    RECONNECTING = 2
    CLOSED = 3


class OrderKind(IntEnum):
    MOVE = 0
    STOP = 1
    HOLD = 2
    PATROL = 3
    FOLLOW = 4
    FORMATION = 5


class EventKind(IntEnum):
    JOINED = 0
    MATCH_STARTED = 1
    SYNCED = 2
    ACCEPTED = 3
    REJECTED = 4
    NOTICE = 5
    TERRAIN_CHANGED = 6
    MATCH_ENDED = 7
    INTERRUPTED = 8
    RESUMED = 9
    LEFT = 10


class NoticeKind(IntEnum):
    ARRIVED = 0
    GAVE_UP = 1


class Cause(IntEnum):
    OTHER = 0
    QUIT = 1
    TIMED_OUT = 2
    MATCH_ENDED = 3
    SERVER_CLOSED = 4
    KICKED = 5
    FULL = 6
    WRONG_PASSWORD = 7
    BANNED = 8
    WRONG_VERSION = 9
    TOKEN_EXPIRED = 10
    TOKEN_INVALID = 11
    TOKEN_REQUIRED = 12
    TOO_MANY_TRIES = 13
    WRONG_SERVER_KEY = 14
    SEAT_LOST = 15
    REPLACED = 16
    PROTOCOL_ERROR = 17


@dataclass(frozen=True)
class Event:
    kind: int  # an EventKind
    tick: int
    order: int
    text: str
    units: list[int]
    notice: int  # a NoticeKind
    cause: int  # a Cause
    area: tuple[int, int, int, int]  # x, y, width, height


@dataclass(frozen=True)
class Status:
    state: int  # a State
    synced: bool
    player: int  # 0 for a spectator
    team: int
    tick: int  # the newest that has arrived
    waiting_orders: int
    server_tick: float
    render_tick: float
    round_trip_ms: float
    loss: float
    bytes_sent: int
    bytes_received: int


@dataclass(frozen=True)
class UnitType:
    name: str
    radius: float
    speed: float


@dataclass(frozen=True)
class Match:
    map_name: str
    width: int
    height: int
    ticks_per_second: int
    unit_types: list[UnitType]
    field_names: list[str]


class Unit(NamedTuple):
    id: int
    player: int
    type: int  # an index into Match.unit_types
    x: float
    y: float
    height: float
    velocity_x: float
    velocity_y: float
