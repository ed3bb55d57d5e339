"""What a client returns. Kinds are plain ints where a newer server may send unknown ones."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

NEUTRAL = 255  # the owner of what belongs to nobody
NO_UNIT = 2**32 - 1
FIRST_OWN_KIND = 1024  # the kind of Match.order_names[0], notice_names[0] and effect_names[0]
REVEAL_EFFECT = 0  # the team sees a disc, whose radius is the first value, in 1/1024 of a cell

Point = tuple[float, float, float]  # x, y, height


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
    SURRENDER = 6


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
    LOBBY_CHANGED = 11
    CHAT = 12
    REFUSED = 13
    INSPECTED = 14


class NoticeKind(IntEnum):
    ARRIVED = 0
    GAVE_UP = 1
    REMOVED = 2


class Phase(IntEnum):
    LOBBY = 0
    COUNTDOWN = 1
    STARTING = 2
    PLAYING = 3
    PAUSED = 4
    OVER = 5


class Occupant(IntEnum):
    NOBODY = 0
    CLIENT = 1
    BOT = 2


class Channel(IntEnum):
    ALL = 0
    TEAM = 1
    SPECTATORS = 2
    ANNOUNCEMENT = 3


class RequestKind(IntEnum):
    READY = 0
    UNREADY = 1
    SET_TEAM = 2
    TAKE_SEAT = 3
    ADD_BOT = 4
    REMOVE_BOT = 5
    PAUSE = 6
    RESUME = 7
    CHAT_TO_ALL = 8
    CHAT_TO_TEAM = 9
    INSPECT = 10
    CHOOSE = 11  # with a text such as "faction=orcs"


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
    channel: int  # a Channel
    player: int
    request: int  # a RequestKind
    name: str


@dataclass(frozen=True)
class Status:
    state: int  # a State
    synced: bool
    player: int  # 0 for a spectator
    team: int
    tick: int  # the newest tick that has arrived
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
    sight: float
    size: int  # a structure's side in cells; 0 for other units
    flies: bool
    size_y: int = 0  # above 0, the structure is `size` cells along x, and so many along y
    gate: bool = False


@dataclass(frozen=True)
class Player:
    name: str
    team: int
    bot: bool
    seatless: bool = False  # a side of the mode, such as creeps; these come after the seats


@dataclass(frozen=True)
class PlayerStatus:
    """Bit n stands for team or player n."""

    allies: int  # the teams that are allied with the player's
    sight_from: int  # the teams that share their sight with it
    controls: int  # the other players whose units it may order


@dataclass(frozen=True)
class Match:
    map_name: str
    width: int
    height: int
    ticks_per_second: int
    unit_types: list[UnitType]
    field_names: list[str]
    unit_id_fields: int  # bit n: field n holds a unit's id, or -1
    mode: str
    rules: str  # as JSON; may be empty
    fog: bool
    navmesh: bool
    speed: int  # seconds of the match that pass in a real one
    order_names: list[str]
    notice_names: list[str]
    player_field_names: list[str]
    players: list[Player]  # player 1 first
    starts: list[Point]
    effect_names: list[str] = field(default_factory=list)

    def order_named(self, name: str) -> int:
        """The kind of one of the mode's own orders, such as "train"."""
        return FIRST_OWN_KIND + self.order_names.index(name)


@dataclass(frozen=True)
class Seat:
    name: str
    occupant: int  # an Occupant
    team: int
    ready: bool
    connected: bool
    bot_playing: bool
    pauses_left: int
    picks: tuple[int, ...] = ()  # for each of Lobby.choices, an index into its options


@dataclass(frozen=True)
class Choice:
    """Something that each player picks before the match, such as a faction."""

    name: str
    options: list[str]


@dataclass(frozen=True)
class Lobby:
    match: str
    mode: str
    map_name: str
    phase: int  # a Phase
    seats: list[Seat]  # player 1's first
    spectators: int
    remaining_ms: int  # left of the countdown or the pause
    paused_by: int
    may_resume: bool
    spectator_delay_s: int
    debug: bool
    choices: list[Choice] = field(default_factory=list)
    co_op: bool = False  # all seats are one team


@dataclass(frozen=True)
class Inspection:
    tick: int
    queue_depth: int
    oldest_wait_ticks: int
    tick_us: int
    unit: int
    path_state: str
    move_state: str
    corners: list[Point]
    route: list[Point]


@dataclass(frozen=True)
class MatchSummary:
    name: str
    mode: str
    map_name: str
    phase: int  # a Phase
    seats: int
    players: int  # without the bots
    bots: int
    spectators: int
    tick: int


@dataclass(frozen=True)
class Summary:
    version: str
    needs_password: bool
    needs_token: bool
    draining: bool
    max_matches: int
    matches: list[MatchSummary]


@dataclass(frozen=True)
class UnitStatus:
    cloaked: bool
    frozen: bool
    stowed: bool  # it is inside its carrier, so do not draw it
    carrier: int  # or NO_UNIT
    speed: float  # this and the sight are its type's until the mode changes them
    sight: float
    detection: float  # the range within which it sees cloaked units
    open_to: int  # of a gate: bit n for each team n that may pass


@dataclass(frozen=True)
class Effect:
    """Something to draw or play, such as a projectile or a blast."""

    tick: int  # at which it begins
    ticks: int  # for how long it flies or lasts
    kind: int  # REVEAL_EFFECT, or from FIRST_OWN_KIND
    source: int  # this and the target are units, which may be gone, or NO_UNIT
    target: int
    at: Point
    to: Point | None  # None if it has only one end
    values: list[int]  # four, which mean what the mode likes


class Unit(NamedTuple):
    id: int
    player: int
    type: int  # an index into Match.unit_types
    x: float
    y: float
    height: float
    velocity_x: float
    velocity_y: float
