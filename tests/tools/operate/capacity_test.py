"""Many matches in one process, and a process that runs out of memory or of files."""

import os
import resource
from pathlib import Path

from harness import Case, Process, until

MANY = ("--players", "1", "--max-matches", "256", "--threads", "2")


def count(server: Process, what: str) -> int:
    return len(os.listdir(f"/proc/{server.child.pid}/{what}"))


class Capacity(Case):
    def test_threads_do_not_grow_with_matches(self) -> None:
        server = self.serve(*MANY)
        self.join(server)
        until(lambda: server.match()["tick"] > 0)
        before = count(server, "task")
        self.start("bots", server.address("udp"), "--count", "30")
        until(lambda: sum(match["tick"] > 0 for match in server.status()["matches"]) == 31)
        self.assertEqual(count(server, "task"), before)

    def refuses_one_and_goes_on(self, server: Process, limit: int, value: int, why: str) -> None:
        first = self.join(server)
        until(lambda: len(server.status()["matches"]) == 2)
        before = resource.prlimit(server.child.pid, limit)
        resource.prlimit(server.child.pid, limit, (value, before[1]))

        def is_refused() -> bool:
            client = self.start("client", server.address("udp"))
            until(lambda: client.out() or client.child.poll() is not None)
            return "the server cannot start a match" in client.out() + client.err()

        until(is_refused)
        until(lambda: why in server.err(), server.err)
        tick = server.match()["tick"]
        until(lambda: server.match()["tick"] > tick + 5)
        self.assertNotIn('"left"', first.out())
        resource.prlimit(server.child.pid, limit, before)
        until(lambda: not is_refused())
        self.stop_and_verify(server)

    def test_a_match_is_refused_when_files_run_out(self) -> None:
        server = self.serve(*MANY)
        server.address("udp")
        self.refuses_one_and_goes_on(
            server, resource.RLIMIT_NOFILE, count(server, "fd") + 10, "open files")

    def test_a_match_is_refused_when_memory_runs_out(self) -> None:
        server = self.serve(*MANY)
        server.address("udp")
        pages = int(Path(f"/proc/{server.child.pid}/statm").read_text().split()[0])
        self.refuses_one_and_goes_on(
            server, resource.RLIMIT_AS, pages * resource.getpagesize() + (32 << 20), "MB of memory")
