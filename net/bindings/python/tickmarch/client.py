from __future__ import annotations

import ctypes
import weakref
from array import array
from collections.abc import Iterable

from tickmarch import _abi
from tickmarch.values import Event, Match, OrderKind, Status, Unit, UnitType


class TickmarchError(Exception):
    """A call was refused. A refusal by the server comes as an event instead."""


def _text(value: str) -> bytes:
    if "\0" in value:
        raise ValueError("text cannot contain a null character")
    return value.encode()


def _unsigned(value: float) -> int:
    if not 0 <= value < 2**32:  # ctypes would wrap it without a word
        raise ValueError(f"{value} is out of range")
    return round(value)


class Client:
    """One seat on a server. One thread at a time may use it; closing it gives the seat up."""

    def __init__(
        self,
        address: str = "",
        *,
        name: str = "",
        spectate: bool = False,
        match: str = "",
        password: str = "",
        server_key: str = "",
        token: str = "",
        ticket: str = "",
        connect_timeout_s: float = 10,
        reconnect_timeout_s: float = 30,
    ) -> None:
        """Starts to join; poll() does the rest. The key and the token are in base64."""
        self._library = _abi.library()
        options = _abi.Options(
            ctypes.sizeof(_abi.Options),
            spectate,
            *map(_text, (name, match, password, server_key, token, ticket)),
            max(1, _unsigned(connect_timeout_s * 1000)),
            max(1, _unsigned(reconnect_timeout_s * 1000)),
        )
        self._address: int = self._library.tickmarch_connect(_text(address), options)
        if not self._address:
            raise self._error()
        self._close = weakref.finalize(self, self._library.tickmarch_close, self._address)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    def poll(self, wait_s: float = 0) -> list[Event]:
        """Call it at least twenty times a second. It waits for news no longer than 25 ms."""
        if self._library.tickmarch_poll(self._handle, _unsigned(wait_s * 1000)) != 0:
            raise self._error()
        events = []
        while pointer := self._library.tickmarch_next_event(self._handle):
            raw = pointer.contents
            units = raw.units[: raw.unit_count]
            area = (raw.x, raw.y, raw.width, raw.height)
            text = raw.text.decode()
            events.append(
                Event(raw.kind, raw.tick, raw.order, text, units, raw.notice, raw.cause, area)
            )
        return events

    def order(
        self,
        kind: int,
        units: Iterable[int],
        to: tuple[float, float] = (0, 0),
        *,
        height: float = 0,
        queued: bool = False,
        target: int = 0,
        facing: tuple[float, float] = (0, 0),
        data: bytes = b"",
    ) -> int:
        """Returns the number that its ACCEPTED or REJECTED event will have."""
        ids = array("I", units)
        order = _abi.Order(ctypes.sizeof(_abi.Order), _unsigned(kind))
        order.units, order.unit_count = ids.buffer_info()
        order.data, order.data_size = data, len(data)
        order.queued, order.target = queued, _unsigned(target)
        (order.x, order.y), order.height = to, height
        order.facing_x, order.facing_y = facing
        number: int = self._library.tickmarch_order(self._handle, order)
        if number < 0:
            raise self._error()
        return number

    def move(self, units: Iterable[int], to: tuple[float, float], *, queued: bool = False) -> int:
        return self.order(OrderKind.MOVE, units, to, queued=queued)

    def set_camera(self, x: int, y: int, width: int, height: int) -> None:
        """Units here come first when bandwidth is short, with the player's own."""
        self._library.tickmarch_set_camera(self._handle, x, y, width, height)

    @property
    def status(self) -> Status:
        raw = self._library.tickmarch_status(self._handle).contents
        values = {field[0]: getattr(raw, field[0]) for field in _abi.Status._fields_}
        return Status(**{**values, "synced": bool(raw.synced)})

    @property
    def ticket(self) -> str:
        """A secret that lets a restarted program take the seat back. Empty until joined."""
        return str(self._library.tickmarch_ticket(self._handle), "ascii")

    @property
    def match(self) -> Match:
        library, handle = self._library, self._handle
        raw = library.tickmarch_match(handle).contents
        types = []
        for index in range(raw.unit_type_count):
            kind = library.tickmarch_unit_type(handle, index).contents
            types.append(UnitType(kind.name.decode(), kind.radius, kind.speed))
        names = [library.tickmarch_field_name(handle, i).decode() for i in range(raw.field_count)]
        map_name = raw.map_name.decode()
        return Match(map_name, raw.width, raw.height, raw.ticks_per_second, types, names)

    def terrain(self) -> bytes:
        """A byte for each cell, row by row."""
        raw = self._library.tickmarch_match(self._handle).contents
        return ctypes.string_at(raw.terrain, raw.width * raw.height)

    def units(self, tick: int | None = None) -> list[Unit]:
        """The best knowledge of a recent tick; by default, the newest."""
        count = ctypes.c_uint32()
        when = self.status.tick if tick is None else _unsigned(tick)
        return self._read(self._library.tickmarch_units(self._handle, when, count), count.value)

    def smooth_units(self, tick: float | None = None) -> list[Unit]:
        """For drawing, with no jumps; by default, at the render tick."""
        count = ctypes.c_uint32()
        when = self.status.render_tick if tick is None else tick
        start = self._library.tickmarch_smooth_units(self._handle, when, count)
        return self._read(start, count.value)

    def fields(self, unit: int) -> list[int]:
        """The newest values of Match.field_names; empty for an unknown unit."""
        count = self._library.tickmarch_match(self._handle).contents.field_count
        values = self._library.tickmarch_fields(self._handle, _unsigned(unit))
        return list(values[:count]) if values else []

    @staticmethod
    def _read(start: int, count: int) -> list[Unit]:
        records = ctypes.string_at(start, count * _abi.UNIT.size)
        return list(map(Unit._make, _abi.UNIT.iter_unpack(records)))

    @property
    def _handle(self) -> int:
        if not self._close.alive:
            raise TickmarchError("the client is closed")
        return self._address

    def _error(self) -> TickmarchError:
        return TickmarchError(self._library.tickmarch_error().decode(errors="replace"))
