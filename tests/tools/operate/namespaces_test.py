"""A disk that is really full, and a link that really loses packets.

These mount and make interfaces, so .ci/steps/faults runs them in namespaces of their own.
"""

import json
import os
import re
import subprocess
import unittest

from harness import PROGRAM, Case, Process, until

NEAR: list[str] = []
FAR = ["ip", "netns", "exec", "far"]
# Counts the datagrams that are near the largest, and then drops a fifth of all.
LOSSY = """
table inet lossy {
  counter large {}
  counter lost {}
  chain input {
    type filter hook input priority 0
    udp length > 1150 counter name large
    meta l4proto udp numgen random mod 5 == 0 counter name lost drop
  }
}
"""
# As a home router does, lets in only what answers the client.
FIREWALL = "add rule inet lossy input meta l4proto udp ct state new drop"


def run(*command: str, stdin: str = "") -> str:
    return subprocess.check_output(command, input=stdin, text=True)


def setUpModule() -> None:
    if os.environ.get("IN_OWN_NAMESPACES") != "1":
        raise unittest.SkipTest("run .ci/steps/faults")
    run("ip", "link", "set", "lo", "up")
    run("mount", "-t", "tmpfs", "tmpfs", "/run")  # where `ip netns` keeps its names


class FullDisk(Case):
    def setUp(self) -> None:
        super().setUp()
        self.disk = self.folder / "replays"
        self.disk.mkdir()
        run("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", str(self.disk))
        self.addCleanup(run, "umount", str(self.disk))

    def fill(self) -> None:
        with self.assertRaisesRegex(OSError, "No space"):
            (self.disk / "ballast").write_bytes(bytes(2 << 20))

    def meets_full_disk(self, server: Process) -> None:
        self.assertIn("No space left on device", until(lambda: server.status()["replay_trouble"]))
        self.assertRegex(server.err(), r"error .*\.tmr: cannot write: No space left")

    def test_matches_go_on_and_lose_nothing_once_there_is_room(self) -> None:
        server = self.serve("--speed", "20", "--ban-file", "replays/bans.txt")
        first = self.join(server)
        first.line_with('"tick": 100')
        self.fill()
        self.meets_full_disk(server)
        self.ends(self.start("replay", "verify", str(self.replays()[0])), 0)
        server.send("ban client 7")
        self.assertIn("No space left", server.line_with("error:"))
        server.send("end")
        self.ends(first, 0)
        self.join(server).line_with('"tick": 200')

        (self.disk / "ballast").unlink()
        until(lambda: not server.status()["replay_trouble"])
        self.stop_and_verify(server)
        self.assertEqual(len(os.listdir(self.disk)), 2)

    def test_a_server_that_stops_first_says_what_is_lost(self) -> None:
        server = self.serve()
        server.address("udp")
        self.fill()
        self.join(server)
        self.meets_full_disk(server)
        server.child.terminate()
        self.assertRegex(self.ends(server, 1), "a replay is incomplete: .*No space left")
        self.assertEqual(self.replays(), [])
        self.assertRegex(self.ends(self.serve(), 1), "cannot write replays in .*No space left")


class LossyLink(Case):
    def setUp(self) -> None:
        super().setUp()
        run("ip", "netns", "add", "far")
        self.addCleanup(run, "ip", "netns", "delete", "far")
        run(*"ip link add name wire mtu 1400 type veth peer name wire mtu 1400 netns far".split())
        self.addCleanup(run, "ip", "link", "delete", "wire")
        # The server has two addresses of each kind, and must answer from the one that was asked.
        for side, hosts in ((NEAR, [1, 2]), (FAR, [9])):
            for host in hosts:
                run(*side, "ip", "address", "add", f"192.0.2.{host}/24", "dev", "wire")
                run(*side, "ip", "address", "add", f"2001:db8::{host}/64", "dev", "wire", "nodad")
            run(*side, "ip", "link", "set", "wire", "up")
            run(*side, "nft", "-f", "-", stdin=LOSSY)
        run(*FAR, "nft", FIREWALL)
        self.addCleanup(run, "nft", "delete", "table", "inet", "lossy")

    def counted(self, side: list[str], name: str) -> int:
        listed = json.loads(run(*side, "nft", "--json", "list", "counter", "inet", "lossy", name))
        return int(listed["nftables"][-1]["counter"]["packets"])

    def fragments(self, side: list[str]) -> list[int]:
        """That it has made, of IPv4 and of IPv6."""
        table = run(*side, "nstat", "-asz", "IpFragCreates", "Ip6FragCreates")
        return [int(count) for count in re.findall(r"Creates +(\d+)", table)]

    def test_a_match_over_ipv4_and_ipv6_loses_no_order_and_makes_no_fragment(self) -> None:
        server = self.serve("--listen", ":0", "--units", "600", "--map-size", "128")
        port = server.address("udp").rsplit(":", 1)[1]
        hosts = ["192.0.2.1", "192.0.2.2", "[2001:db8::1]", "[2001:db8::2]"]
        clients = [self.spawn([*FAR, PROGRAM, "client", f"{host}:{port}", "--every", "100"])
                   for host in hosts]
        for client in clients:
            player = json.loads(client.line_with('"joined"'))["player"]
            units = json.loads(client.line_with('"state"'))["units"]
            self.assertEqual(len(units), 2400)
            own = [unit["id"] for unit in units if unit["player"] == player]
            for number in range(20):
                client.send(json.dumps({"order": "move", "units": own, "to": [64, 44 + number]}))
        for client in clients:
            client.line_with('"accepted", "order": 19')
        self.assertGreater(self.counted(FAR, "large"), 0)
        for side in (NEAR, FAR):
            self.assertGreater(self.counted(side, "lost"), 0)
            self.assertEqual(self.fragments(side), [0, 0])

        # A datagram that is too large does show.
        for host in ("192.0.2.1", "2001:db8::1"):
            run(*FAR, "bash", "-c", f"head -c 1450 /dev/zero >/dev/udp/{host}/{port}")
        self.assertEqual(self.fragments(FAR), [2, 2])
        self.assertEqual(self.stop_and_verify(server)["orders"], 80)

    def test_a_server_on_ipv4_alone_answers_at_each_address(self) -> None:
        port = self.serve("--listen", "0.0.0.0:0").address("udp").rsplit(":", 1)[1]
        for host in ("192.0.2.1", "192.0.2.2"):
            self.spawn([*FAR, PROGRAM, "client", f"{host}:{port}"]).line_with('"joined"')
