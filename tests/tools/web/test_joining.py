"""Browsers share a server with UDP clients, under the same rules."""

import base64
import json
from typing import Any

from browser import OVER, PLAYING, READY, SURRENDER, WebCase
from harness import KEY, Process, request, until

SKIRMISH = ("--mode", "skirmish", "--map-size", "64", "--players", "2", "--countdown", "0")


class Joining(WebCase):
    def sync(self, server: Process, replay: str, viewer: str = "a", **ask: Any) -> tuple[int, str]:
        web = server.address("web")
        return request(web, f"/api/replays/{replay}/{viewer}", json.dumps(ask),
                       Origin="http://" + web, Content_Type="application/json")

    def test_the_port_is_off_by_default(self) -> None:
        self.assertNotIn("web=", self.serve().line_with("ready"))

    def test_a_match_against_a_udp_client_and_then_its_replay(self) -> None:
        server = self.host(*SKIRMISH, "--empty-seats", "wait")
        red = self.join(server, "--name", "Red")
        blue = self.browser(server)
        self.assertEqual(blue.join("Blue").player, 2)
        listed = until(lambda: [
            match for match in json.loads(request(server.address("web"), "/matches")[1])["matches"]
            if match["players"] == 2])
        self.assertEqual(listed[0]["phase"], "lobby")
        blue.send("Request", kind=READY)
        self.assertTrue(blue.next("MatchStart").fog)
        blue.next("Synced")
        self.assertIsNone(blue.next("Lobby", lambda lobby: lobby.phase == PLAYING).replay)
        for name in ("1", self.replays()[0].name, "../replays/" + self.replays()[0].name, ""):
            self.assertEqual(self.sync(server, name)[0], 404)
            self.assertEqual(request(server.address("web"), "/replays/" + name)[0], 404)

        blue.send("Order", kind=SURRENDER)
        self.assertEqual(json.loads(blue.next("MatchEnd").result)["winners"], [1])
        red.line_with("Blue surrendered")
        replay = blue.next("Lobby", lambda lobby: lobby.phase == OVER).replay.decode()
        until(lambda: self.sync(server, replay)[0] != 503)
        status, sections = self.sync(server, replay, debug=True, unit=0)
        self.assertEqual(status, 200)
        self.assertIn('"name":"Blue"', sections)
        self.assertIn('"inspection":null', sections)
        self.assertEqual(self.sync(server, replay, tick=-1)[0], 400)
        statuses = [self.sync(server, replay, f"v{viewer}")[0] for viewer in range(16)]
        self.assertEqual(statuses, [200] * 15 + [503])
        self.stop_and_verify(server)

    def test_a_cut_keeps_the_seat_and_a_quit_gives_it_up(self) -> None:
        server = self.host()
        self.join(server)
        first = self.browser(server)
        welcome = first.join("Blue")
        first.socket.shutdown()
        until(lambda: [one["connected"] for one in server.match()["clients"]] == [True, False])
        second = self.browser(server)
        self.assertEqual(second.join(ticket=list(welcome.ticket)).player, 2)
        third = self.browser(server)
        self.assertEqual(third.join(ticket=list(welcome.ticket)).player, 2)
        self.assertEqual(second.close_code(), 4016)
        third.socket.close(4001)
        until(lambda: len(server.match()["clients"]) == 1)
        self.assertEqual(self.browser(server).open(ticket=list(welcome.ticket)), 4015)

    def test_guesses_of_the_password_are_limited_together_with_udp(self) -> None:
        server = self.host("--password-file", self.write("password", "open sesame"))
        self.assertEqual(self.browser(server).join(password="open sesame").player, 1)
        self.assertEqual(self.browser(server).open(version=2), 4009)
        codes = [self.browser(server).open(password="open") for _ in range(8)]
        self.assertEqual((codes[0], codes[-1]), (4007, 4013))
        client = self.start("client", server.address("udp"), "--password-file", "password")
        self.assertIn("too many wrong passwords", self.ends(client, 1))
        self.keeps_secret("open sesame", server.err())

    def test_a_token_gives_its_seat_once(self) -> None:
        server = self.host("--key-file", self.write("key", KEY))
        text = self.ends(self.start("token", "--key-file", "key", "--server", server.address("udp"),
                                    "--client-id", "7", "--seat", "3"), 0)
        token = list(base64.b64decode(text))
        self.assertEqual(self.browser(server).open(), 4012)
        self.assertEqual(self.browser(server).join(token=token).player, 3)
        self.assertEqual(self.browser(server).open(token=token), 4011)

    def test_bans_and_the_fog_go_by_the_forwarded_address(self) -> None:
        server = self.host(*SKIRMISH, "--web-proxy", "127.0.0.0/8",
                           "--ban-file", self.write("bans", "192.0.2.7\n"))

        def join(address: str, **hello: Any) -> Any:
            return self.browser(server, header={"X-Forwarded-For": address}).join(**hello)

        self.assertEqual(join("192.0.2.8, 192.0.2.7, 127.0.0.9").cause, 8)
        self.assertEqual(join("192.0.2.7, 192.0.2.8").player, 1)
        self.assertIn(b"through the fog", join("127.0.0.1, 192.0.2.8", spectate=True).reason)
        self.assertEqual(request(server.address("web"), "/")[0], 400)

    def test_a_forwarded_address_from_anyone_else_is_ignored(self) -> None:
        server = self.host("--web-proxy", "192.0.2.1")
        self.browser(server, header={"X-Forwarded-For": "192.0.2.7"}).join()
        until(lambda: "joined address=127.0.0.1:" in server.err(), server.err)

    def test_a_shutdown_is_told(self) -> None:
        server = self.host()
        browser = self.browser(server)
        browser.join()
        browser.next("Synced")
        server.child.terminate()
        self.assertEqual(browser.next("Goodbye").cause, 4)
        self.assertEqual(browser.close_code(), 4004)
        browser.socket.shutdown()
        self.ends(server, 0)
