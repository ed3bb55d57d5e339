"""`tickmarch play` gives the page the same protocol, against a server with no web port."""

import time

from browser import Browser, WebCase
from harness import KEY, Process, request, until


class Relay(WebCase):
    def play(self, *flags: str) -> Process:
        return self.start("play", "--no-browser", "--name", "Blue", *flags)

    def tab(self, play: Process) -> Browser:
        return self.connect(play.line_with("http").replace("http", "ws") + "socket")

    def test_it_keeps_the_password_and_holds_the_seat_between_tabs(self) -> None:
        secret = ("--password-file", self.write("password", "open sesame"))
        server = self.serve(*secret, "--grace", "0", "--timeout", "3")
        play = self.play(server.address("udp"), *secret)
        first = self.tab(play)
        welcome = first.join("ignored")
        self.assertEqual(first.next("Lobby").seats[0].name, b"Blue")
        first.next("Synced")
        second = self.tab(play)
        self.assertEqual(second.join(ticket=list(welcome.ticket)).player, 1)
        self.assertEqual(first.close_code(), 4016)

        second.socket.shutdown()
        until(lambda: server.err().count("is back") == 3, server.err)
        time.sleep(3.5)  # the server's timeout passes with no tab open
        third = self.tab(play)
        self.assertEqual(list(third.join().ticket)[:8], list(welcome.ticket)[:8])
        third.send("Order", kind=1, units=[0])
        self.assertTrue(third.next("Verdict").accepted)
        self.assertNotIn("left", server.err())

        address = play.line_with("http").removeprefix("http://").rstrip("/")
        status, _ = request(address, "/api/quit", "{}", Origin="http://" + address,
                            Content_Type="application/json")
        self.assertEqual(status, 200)
        self.ends(play, 0)
        until(lambda: "left (quit)" in server.err(), server.err)

    def test_it_joins_anew_after_a_match_and_after_a_quit(self) -> None:
        server = self.serve()
        play = self.play(server.address("udp"))
        first = self.tab(play)
        old = first.join()
        server.send("end")
        self.assertEqual(first.next("Goodbye").cause, 3)
        self.assertEqual(self.tab(play).open(ticket=list(old.ticket)), 4015)
        for match in (b"2", b"3"):
            tab = self.tab(play)
            tab.join()
            self.assertEqual(tab.next("Lobby").match, match)
            tab.socket.close(4001)
            until(lambda: f"match {match.decode()} ends" in server.err(), server.err)

    def test_a_token_gives_the_address_and_is_good_once(self) -> None:
        server = self.serve("--key-file", self.write("key", KEY))
        token = self.start("token", "--key-file", "key", "--server", server.address("udp"),
                           "--client-id", "7", "--seat", "2")
        play = self.play("--token-file", self.write("token", self.ends(token, 0)))
        tab = self.tab(play)
        self.assertEqual(tab.join().player, 2)
        tab.socket.close(4001)
        self.assertEqual(self.tab(play).open(), 4011)
