"""Makes the files of a release that its own programs write. `record` runs it."""

import base64
import select
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from harness import ROOT
from kept import KEPT, ReleaseCase
from tape import Line, seal, unseal
from tickmarch import Client, EventKind, OrderKind, RequestKind, ask_summary
from wire_test import LOBBY_FLAGS, MATCH_FLAGS, secret

YEAR_9999 = (253_402_300_799).to_bytes(8, "little")


def without_expiry(token: bytes) -> bytes:
    """`tickmarch token` gives a year at most."""
    version_and_protocol, expiry, nonce = token[:21], token[29:37], token[37:61]
    key = secret("server.key")
    private = unseal(token[61:1085], version_and_protocol + expiry, nonce, key)
    sealed = seal(private, version_and_protocol + YEAR_9999, nonce, key)
    return token[:29] + YEAR_9999 + nonce + sealed + token[1085:]


@contextmanager
def taping(name: str, server: str) -> Iterator[str]:
    """The address of a relay to the server, which writes down all that passes."""
    front, back, done, started = Line(), Line(server), Event(), time.monotonic()

    def relay() -> None:
        with (KEPT / "wire" / f"{name}.tape").open("w") as tape:
            while (ready := select.select([front.socket, back.socket], [], [], 0.2)[0]) or (
                not done.is_set()
            ):
                for sender, source, sink in (("client", front, back), ("server", back, front)):
                    if source.socket in ready:
                        sink.send(data := source.receive())
                        ms = round((time.monotonic() - started) * 1000)
                        print(ms, sender, base64.b64encode(data).decode(), file=tape)

    thread = Thread(target=relay)
    thread.start()
    try:
        yield front.address
    finally:
        done.set()
        thread.join()
        front.socket.close()
        back.socket.close()


def await_event(client: Client, kind: EventKind) -> None:
    while kind not in (kinds := [event.kind for event in client.poll(0.025)]):
        assert EventKind.LEFT not in kinds, f"left before {kind!r}"


def play_match(client: Client) -> None:
    await_event(client, EventKind.SYNCED)
    client.set_camera(0, 0, 16, 16)
    client.order(OrderKind.HOLD, [2])
    client.order(OrderKind.MOVE, [2], (8.5, 26.5), height=3)
    client.order(OrderKind.PATROL, [3], (14.5, 8.5))
    client.order(OrderKind.FOLLOW, [1], target=3)
    client.order(OrderKind.STOP, [1, 3])
    client.order(OrderKind.MOVE, [1, 3], (9.5, 9.5))
    client.order(OrderKind.FORMATION, [1, 3], (12.5, 10.5), facing=(0, 1), queued=True)
    client.order(client.match.order_named("train"), [0], data=b"\0")
    client.order(OrderKind.STOP, [4])
    client.request(RequestKind.READY)
    client.chat("gl hf, ünïcode")
    client.chat("=north", to_team=True)
    await_event(client, EventKind.REFUSED)
    while client.status.tick < 10:
        client.poll(0.025)
    client.request(RequestKind.INSPECT, unit=1)
    while client.status.tick < 50:
        client.poll(0.025)
    for request in (RequestKind.PAUSE, RequestKind.RESUME):
        client.request(request)
        await_event(client, EventKind.LOBBY_CHANGED)
    client.order(OrderKind.SURRENDER)
    await_event(client, EventKind.LEFT)


def sit_in_lobby(client: Client) -> None:
    await_event(client, EventKind.JOINED)
    client.request(RequestKind.TAKE_SEAT, seat=2)
    client.request(RequestKind.ADD_BOT, seat=3, team=1)
    client.request(RequestKind.REMOVE_BOT, seat=3)
    client.request(RequestKind.UNREADY)
    client.request(RequestKind.SET_TEAM, team=3)
    client.chat("anyone?")
    await_event(client, EventKind.CHAT)
    while client.status.team != 3:
        client.poll(0.025)


class Recorder(ReleaseCase):
    def test_record(self):
        for name in ("net/schema/tickmarch.fbs", "server/game/replay/replay.fbs"):
            shutil.copy(ROOT / name, KEPT / "schema")
        shutil.copy(ROOT / "net/client_c.h", KEPT / "programs")
        made = "ford.tmap bridge.tmap skirmish.tmr hosted.tmr ada.token admin.token".split()
        for name in made:
            (self.folder / name).unlink(missing_ok=True)
        self.tickmarch("map", "convert", "ford.tmx", "ford.tmap", "--rules", "rules.toml")
        self.tickmarch("map", "convert", "bridge.obj", "bridge.tmap")
        self.tickmarch("run", "skirmish.json", "--record", "skirmish.tmr")
        token = self.tickmarch(
            "token", "--key-file", "server.key", "--server", "192.0.2.1:24680", "--seat", "1",
            "--team", "1", "--name", "Ada", "--client-id", "7", "--timeout", "600")
        token = base64.b64encode(without_expiry(base64.b64decode(token))).decode()
        self.write("ada.token", token + "\n")

        server = self.serve(*MATCH_FLAGS, "--admin-token-file", "admin.token")
        with taping("match", server.address("udp")) as relay, Client(relay, token=token) as client:
            play_match(client)
        self.ends(server, 0)
        next((self.folder / "replays").iterdir()).rename(self.folder / "hosted.tmr")

        server = self.serve(*LOBBY_FLAGS)
        with taping("status", server.address("udp")) as relay:
            ask_summary(relay)
        with taping("lobby", server.address("udp")) as relay:
            with Client(relay, name="Bo", password="open sesame") as client:
                sit_in_lobby(client)
        for name in made:
            shutil.copyfile(self.folder / name, KEPT / "files" / name)
