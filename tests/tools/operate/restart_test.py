"""A real server is killed, suspended or saved, and the next one gets its clients back."""

import json
import signal
import time
from pathlib import Path
from typing import Any

from harness import KEY, Case, Process, request, until


def events(client: Process, name: str) -> list[Any]:
    lines = map(json.loads, client.out().split("\n")[:-1])
    return [line for line in lines if line["event"] == name]


def order(mark: int) -> str:
    """Each goes to a place of its own."""
    return json.dumps({"order": "move", "units": [0], "to": [10 + mark / 64, 10]})


class Restart(Case):
    def host(self, *flags: str) -> Process:
        key = self.write("server.key", KEY)
        return self.start("serve", "--key-file", key, "--tokenless", "--timeout", "1",
                          "--http", "127.0.0.1:0", *flags)

    def begin(self, *flags: str) -> tuple[Process, Process]:
        server = self.host("--listen", "127.0.0.1:0", "--map-size", "48", "--units", "2", *flags)
        return server, self.join(server, "--name", "Ada")

    def resume(self, earlier: Process, file: Path) -> Process:
        return self.host("--listen", earlier.address("udp"), "--resume", str(file))

    def test_a_kill_in_mid_order_doubles_none(self) -> None:
        server, client = self.begin()
        given = 0
        while len(events(client, "accepted")) < 150:  # the replay trails by about a second
            client.send(order(given))
            given += 1
            time.sleep(0.02)
        for mark in range(given, given + 40):
            client.send(order(mark))
            if mark == given + 20:
                server.kill()
        given += 40
        (crashed,) = self.replays()
        kept = json.loads(self.ends(self.start("replay", "info", str(crashed), "--json"), 0))
        until(lambda: events(client, "interrupted"))
        told = len(events(client, "accepted"))

        successor = self.resume(server, crashed)
        until(lambda: len(events(client, "accepted")) == given, client.out)
        self.assertEqual([line["order"] for line in events(client, "accepted")], [*range(given)])
        successor.send("say hello")
        successor.line_with("ok")  # a change renews the figures
        metrics = request(successor.address("http"), "/metrics")[1]
        rest = given - max(told, kept["orders"])
        self.assertIn(f"\ntickmarch_orders_accepted_total {rest}\n", metrics)

    def test_an_upgrade_and_a_save(self) -> None:
        server, client = self.begin("--on-stop", "suspend")
        server.send("save")
        saved = Path(server.line_with("saved match 1 to ").split(" to ")[1])
        server.child.send_signal(signal.SIGTERM)
        self.ends(server, 0)
        client.send(order(0))

        upgraded = self.resume(server, self.replays()[0])
        client.line_with('"accepted"')
        upgraded.send("suspend")
        self.assertIn("resume match 1 from replays/", self.ends(upgraded, 0))

        self.resume(server, saved)
        until(lambda: len(events(client, "resumed")) == 2, client.out)
        self.assertEqual(str(events(client, "resumed")[1]["tick"]), saved.stem.split("-")[-1])
