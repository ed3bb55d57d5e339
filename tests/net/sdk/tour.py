"""Uses every part of the Python bindings. sdk_test.cpp hosts the matches."""

import json
import math
import sys

import tickmarch
from tickmarch import Cause, Client, EventKind, OrderKind, State, TickmarchError, UnitType
from tickmarch import Channel, Occupant, Phase, Player, RequestKind, Seat
from tickmarch import NO_UNIT, Choice, Effect, PlayerStatus, UnitStatus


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
    match = client.match
    assert (match.width, match.height, match.ticks_per_second, match.field_names) == (8, 4, 20, [])
    assert match.unit_types == [UnitType("éclaireur", 0.25, 8, 9, 0, False)]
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

address = sys.argv[2]
with Client(address, name="Zoë", match="ours") as client:
    client.request(RequestKind.ADD_BOT, team=7)
    client.chat("héllo", to_team=True)
    said = wait_for(client, EventKind.CHAT)
    assert (said.channel, said.player, said.name, said.text) == (Channel.TEAM, 1, "Zoë", "héllo")
    client.request(RequestKind.TAKE_SEAT, seat=2)
    refused = wait_for(client, EventKind.REFUSED)
    assert (refused.request, refused.text) == (RequestKind.TAKE_SEAT, "seat 2 is taken")
    assert (client.lobby.match, client.lobby.phase, client.lobby.debug) == ("ours", 0, True)
    assert client.lobby.seats[1] == Seat("Bot 2", Occupant.BOT, 7, True, False, True, 3)
    assert fails(TickmarchError, lambda: client.chat("x" * 257))

    client.request(RequestKind.READY)
    wait_for(client, EventKind.SYNCED)
    match = client.match
    assert (match.mode, match.fog, match.navmesh, match.speed) == ("skirmish", True, False, 1)
    assert match.players == [Player("Zoë", 1, False), Player("Bot 2", 7, True)]
    assert match.order_named("train") == 1029 and match.notice_names and json.loads(match.rules)
    assert match.unit_id_fields == 1 << match.field_names.index("target")
    assert len(match.starts) == 2 and match.starts[1][0] % 1 == 0.5
    assert client.player_fields(1)[match.player_field_names.index("gold")] > 0
    assert client.player_fields(2) == []

    own = next(u for u in client.units() if u.player == 1 and match.unit_types[u.type].size == 0)
    client.move([own.id], match.starts[1][:2])
    for _ in range(200):  # until it has the new route
        client.request(RequestKind.INSPECT, unit=own.id)
        wait_for(client, EventKind.INSPECTED)
        seen = client.inspection
        if seen.corners and seen.route and math.dist(seen.route[-1], match.starts[1]) < 4:
            break
    assert seen.unit == own.id and seen.move_state
    assert math.dist(seen.route[-1], match.starts[1]) < 4

    while (summary := tickmarch.ask_summary(address, 30)).matches[0].phase != Phase.PLAYING:
        client.poll(0.025)
    assert (summary.max_matches, summary.matches[0].name, summary.matches[0].bots) == (1, "ours", 1)
    client.order(OrderKind.SURRENDER)
    assert json.loads(wait_for(client, EventKind.MATCH_ENDED).text)["winners"] == [2]

with Client(sys.argv[3]) as client:
    wait_for(client, EventKind.SYNCED)
    assert (client.ground_height(10, 32), client.ground_height(32, 10)) == (2, 5.1875)
    assert all(abs(u.height - client.ground_height(u.x, u.y)) < 0.3 for u in client.units())

with Client(sys.argv[4]) as client:
    client.request(RequestKind.CHOOSE, text="clan=bear")
    client.request(RequestKind.READY)
    wait_for(client, EventKind.SYNCED)
    while client.status.tick < 5:
        client.poll(0.025)
    lobby, match = client.lobby, client.match
    assert lobby.choices == [Choice("clan", ["wolf", "bear"])]
    assert lobby.co_op and lobby.seats[0].picks == (1,)
    assert match.players[1] == Player("creeps", 2, True, True) and match.effect_names == ["bolt"]
    assert (match.unit_types[1].size_y, match.unit_types[1].gate) == (3, True)
    assert client.unit_status(0) == UnitStatus(True, True, False, NO_UNIT, 1.5, 8, 3, 0)
    assert client.unit_status(1).stowed and client.unit_status(1).carrier == 0
    assert client.unit_status(2).open_to == 1 << 1 and client.unit_status(3) is None
    assert client.player_status(1) == PlayerStatus(1 << 2, 0, 1 << 2)
    assert client.facings() == client.smooth_facings() == []
    assert len(client.units()) == len(client.smooth_units()) == 3
    assert client.facings() == client.smooth_facings() and round(client.facings()[0], 2) == 1.57
    while not (effects := client.take_effects()):
        client.poll(0.025)
    bolt = Effect(effects[0].tick, 5, 1024, 0, NO_UNIT, (2.5, 1.5, 0), (7, 2, 0), [9, -1, 0, 0])
    assert effects[0] == bolt and client.take_effects() == []
print("done")
