"""Uses every part of the Python bindings. sdk_test.cpp hosts the match."""

import sys

import tickmarch
from tickmarch import Cause, Client, EventKind, OrderKind, State, TickmarchError, UnitType


def wait_for(client, kind):
    while True:
        for event in client.poll(0.025):
            if event.kind == kind:
                return event
            assert event.kind != EventKind.LEFT, event


def fails(kind, call):
    try:
        call()
    except kind:
        return True
    return False


address = sys.argv[1]
assert wait_for(Client(address, password="wrong"), EventKind.LEFT).cause == Cause.WRONG_PASSWORD
assert fails(TickmarchError, lambda: Client(address, server_key="short"))

with Client(address, name="Zoë", password="sésame") as client:
    assert client.units() == [] and client.terrain() == b""
    wait_for(client, EventKind.SYNCED)
    status = client.status
    assert (status.state, status.synced, status.player) == (State.PLAYING, True, 1)
    assert status.bytes_received > 0 and status.render_tick <= status.server_tick
    assert client.match == tickmarch.Match(
        client.match.map_name, 8, 4, 20, [UnitType("éclaireur", 0.25, 8)], []
    )
    assert client.terrain() == b"." * 31 + b"T"
    assert client.smooth_units()[1] == (1, 2, 0, 1, 1, 0, 0, 0)
    assert client.fields(0) == []
    client.set_camera(0, 0, 4, 4)

    assert client.order(OrderKind.FOLLOW, [0], target=77) == 0
    assert "77" in wait_for(client, EventKind.REJECTED).text
    assert client.order(OrderKind.FORMATION, [0], (4, 3), facing=(1, 0), queued=True) == 1
    assert wait_for(client, EventKind.NOTICE).units == [0]
    assert (round(client.units()[0].x), round(client.units()[0].y)) == (4, 3)
    assert fails(TickmarchError, lambda: client.move([0], (float("nan"), 0)))
    assert fails(OverflowError, lambda: client.move([-1], (0, 0)))

    with Client(address, ticket=client.ticket) as heir:
        wait_for(heir, EventKind.JOINED)
        assert wait_for(client, EventKind.LEFT).cause == Cause.REPLACED
assert fails(TickmarchError, client.poll)
print("done")
