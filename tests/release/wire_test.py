"""A release's client is understood by this server, and its server by this client."""

import base64
import json
import time

from harness import ROOT, Process, until
from kept import KEPT, ReleaseCase, json_lines
from tape import (
    AUTH_HEAD_BYTES, AUTH_REQUEST, CHALLENGE, COOKIE_REPLY, COOKIE_REQUEST, DISCONNECT, GRANT,
    KEEP_ALIVE, NETCODE, PAGE, PAYLOAD, QUERY, REQUEST, RESPONSE, Keys, Line, Tape, box,
    exchange_keys, keyed_hash, open_packet, refill_packet, unbox,
)

# What the tapes were recorded with.
MATCH_FLAGS = ("--scenario", "hosted.json", "--key-file", "server.key", "--debug",
               "--public-address", "192.0.2.1:24680", "--matches", "1")
LOBBY_FLAGS = ("--mode", "skirmish", "--map", "ford.tmap", "--rules", "rules.toml",
               "--key-file", "server.key", "--password-file", "password.txt", "--timeout", "600")
COOKIE_OFFSET = 52  # in a cookie reply


def tape(name: str) -> Tape:
    return Tape(KEPT / "wire" / f"{name}.tape")


def secret(name: str) -> bytes:
    return base64.b64decode((KEPT / "files" / name).read_text())


def keys_of_token() -> Keys:
    start = 1100  # after its one IPv4 address
    return Keys(secret("ada.token")[start:][:32], secret("ada.token")[start:][32:64])


def grant_on(lobby: Tape) -> tuple[Keys, bytes]:
    keys = exchange_keys(secret("server.key"), lobby.first("client", AUTH_REQUEST))
    return keys, unbox(lobby.first("server", GRANT), 2, keys.to_client)


def keys_in(grant: bytes) -> Keys:
    return Keys(grant[1068:1100], grant[1100:1132])


class Wire(ReleaseCase):
    def line(self, peer: str = "") -> Line:
        line = Line(peer)
        self.addCleanup(line.socket.close)
        return line

    def connect(self, line: Line, request: bytes, played: Tape, keys: Keys) -> None:
        line.send(request)
        challenge = open_packet(line.await_one(CHALLENGE), keys.to_client)
        line.send(refill_packet(played.first("client", RESPONSE), challenge, keys.to_server))
        line.await_one(KEEP_ALIVE)

    def clients(self, server: Process) -> list[tuple[int, int, str]]:
        return [
            (client["player"], client["team"], client["name"])
            for match in server.status()["matches"] for client in match["clients"]
        ]

    def test_the_schemas_only_grew(self):
        for schema in ("net/schema/tickmarch.fbs", "server/game/replay/replay.fbs"):
            self.call("flatc", "--conform", KEPT / "schema" / schema.split("/")[-1], ROOT / schema)

    def test_the_server_plays_a_match_with_the_old_client(self):
        match, server = tape("match"), self.serve(*MATCH_FLAGS)
        line = self.line(server.address("udp"))
        self.connect(line, match.first("client", REQUEST), match, keys_of_token())
        hello, *rest = match.all("client", PAYLOAD)
        line.send(hello.data)
        until(lambda: server.status()["matches"][0]["tick"] > 0, server.err)
        started = time.monotonic()
        for datagram in rest:
            time.sleep(max(0, started + datagram.ms / 1000 - time.monotonic()))
            line.send(datagram.data)
        self.ends(server, 0)

        def heard(replay: str, what: str) -> list[dict[str, object]]:
            rows = self.tickmarch("replay", "export", replay, what, "-", "--format=jsonl")
            told = (row for row in json_lines(rows) if what != "--events" or "name" in row)
            return [{**row, "tick": 0} for row in told if row.get("event") != "left"]

        (replay,) = (self.folder / "replays").iterdir()
        self.assertEqual(len(heard("hosted.tmr", "--orders")), 9)
        for what in ("--orders", "--chat", "--events"):
            self.assertEqual(heard(str(replay), what), heard("hosted.tmr", what))

    def test_the_server_lets_the_old_client_in_with_the_password(self):
        lobby, server = tape("lobby"), self.serve(*LOBBY_FLAGS)
        line = self.line(server.address("udp"))
        line.send(lobby.first("client", COOKIE_REQUEST))
        offer, ask = line.await_one(COOKIE_REPLY), lobby.first("client", AUTH_REQUEST)
        self.assertEqual(offer[:COOKIE_OFFSET], lobby.first("server", COOKIE_REPLY)[:COOKIE_OFFSET])
        exchange, old_grant = grant_on(lobby)
        head = AUTH_REQUEST + offer[COOKIE_OFFSET:][:16] + ask[18:AUTH_HEAD_BYTES]
        line.send(box(head, unbox(ask, AUTH_HEAD_BYTES, exchange.to_server), exchange.to_server))
        grant = unbox(line.await_one(GRANT), 2, exchange.to_client)
        self.connect(line, b"\0" + NETCODE + grant[:1064], lobby, keys_in(grant))

        def play(datagrams) -> None:
            for datagram in datagrams:
                plain = open_packet(datagram.data, keys_in(old_grant).to_server)
                line.send(refill_packet(datagram.data, plain, keys_in(grant).to_server))

        play(lobby.all("client", PAYLOAD)[:1])
        until(lambda: self.clients(server), server.err)
        play(lobby.all("client", PAYLOAD)[1:])
        until(lambda: self.clients(server) == [(2, 3, "Bo")], server.err)

        line.send(query := tape("status").first("client", QUERY))
        page = line.await_one(PAGE)
        self.assertEqual(page[2:12], query[2:12])
        self.assertIn(b"ford.tmap", page)

        play(lobby.all("client", DISCONNECT))
        until(lambda: not self.clients(server), server.err)

    def replay_to_client(self, line: Line, played: Tape, keys: Keys) -> None:
        self.assertEqual(line.await_one(REQUEST), played.first("client", REQUEST))
        line.send(challenge := played.first("server", CHALLENGE))
        self.assertEqual(open_packet(line.await_one(RESPONSE), keys.to_server),
                         open_packet(challenge, keys.to_client))
        line.send(played.first("server", KEEP_ALIVE))
        line.await_one(PAYLOAD)
        for datagram in played.all("server", PAYLOAD):
            line.send(datagram.data)

    def test_the_client_joins_the_old_server_with_the_password(self):
        lobby, line = tape("lobby"), self.line()
        client = self.start("client", line.address, "--password-file", "password.txt",
                            "--wait", "60")
        offer = lobby.first("server", COOKIE_REPLY)
        line.send(offer[:4] + line.await_one(COOKIE_REQUEST)[4:20] + offer[20:])
        ask = line.await_one(AUTH_REQUEST)
        keys, grant = exchange_keys(secret("server.key"), ask), grant_on(lobby)[1]
        self.assertEqual(ask[2:18], offer[COOKIE_OFFSET:])
        self.assertEqual(unbox(ask, AUTH_HEAD_BYTES, keys.to_server)[:48],
                         keyed_hash(b"open sesame", keys.to_server) + bytes(16))
        line.send(box(GRANT, grant, keys.to_client))
        self.replay_to_client(line, lobby, keys_in(grant))
        client.line_with('"chat"')
        client.line_with('"player": 2, "team": 3')
        # What it prints on the way depends on how the datagrams bunch.
        last = {line["event"]: line for line in json_lines(client.out())}
        self.as_released("lobby.tape", [last["chat"], last["lobby"]])

    def test_status_reads_the_old_server(self):
        line, page = self.line(), tape("status").first("server", PAGE)
        status = self.start("status", line.address, "--json")
        line.send(PAGE + line.await_one(QUERY)[2:12] + page[12:])
        self.ends(status, 0)
        self.as_released("status.tape", json.loads(status.out()))
