"""A stopped process, a lost replay folder, a limit on file size, and outputs that take nothing."""

import json
import os
import resource
import shutil
import signal
import time
from typing import Any

from harness import PROGRAM, ROOT, SMALL, Case, Process, until

GOLDEN = str(ROOT / "tests/server/replays/golden.json")


def events(client: Process, kind: str) -> list[Any]:
    lines = map(json.loads, client.out().split("\n")[:-1])
    return [line for line in lines if line["event"] == kind]


class Stall(Case):
    def test_ten_seconds_cost_no_seat_no_pause_and_no_order(self) -> None:
        server = self.serve("--mode", "skirmish", "--players", "2", "--empty-seats", "wait",
                            "--map-size", "96", "--countdown", "0", "--on-drop", "wait")
        ada, bo = self.join(server), self.join(server)
        units = until(lambda: events(ada, "state"))[0]["units"]
        unit = next(unit for unit in units if (unit["player"], unit["type"]) == (1, "worker"))
        server.child.send_signal(signal.SIGSTOP)
        for _ in range(10):
            ada.send(json.dumps({"order": "move", "units": [unit["id"]], "to": [48, 48]}))
            time.sleep(1)
        continued = time.monotonic()
        server.child.send_signal(signal.SIGCONT)

        for client in (ada, bo):
            client.line_with('"resumed"')
        until(lambda: len(events(ada, "accepted")) == 10, ada.out)
        stopped_at = events(ada, "interrupted")[0]["tick"]
        until(lambda: server.match()["tick"] > stopped_at + 20)
        self.assertLess(server.match()["tick"] - stopped_at,
                        10 + 20 * (time.monotonic() - continued))
        self.assertEqual([seat["pauses_left"] for seat in events(bo, "lobby")[-1]["seats"]], [3, 3])
        self.assertIn("given up", server.err())
        self.assertEqual(self.stop_and_verify(server)["orders"], 10)


class Disk(Case):
    def test_a_removed_folder_comes_back_with_the_whole_replay(self) -> None:
        server = self.serve("--speed", "10")
        self.join(server).line_with('"tick": 100')
        until(lambda: self.replays() and self.replays()[0].stat().st_size)
        shutil.rmtree((self.folder / "replays").rename(self.folder / "removed"))
        until(self.replays)
        self.assertGreaterEqual(self.stop_and_verify(server)["ticks"], 100)

    def test_a_replay_waits_out_a_limit_on_file_size(self) -> None:
        server = self.serve("--speed", "10")
        self.join(server).line_with('"tick": 100')
        file = until(self.replays)[0]
        until(lambda: file.stat().st_size)
        most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        limit = file.stat().st_size + 3000  # which leaves room for the log too
        resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (limit, most))
        self.assertIn("File too large", until(lambda: server.status()["replay_trouble"]))
        self.ends(self.start("replay", "verify", str(file)), 0)
        resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (most, most))
        until(lambda: not server.status()["replay_trouble"])
        self.stop_and_verify(server)

    def test_any_command_names_the_file_that_grew_too_large(self) -> None:
        self.ends(self.start("run", GOLDEN, "--record", "whole.tmr"), 0)
        for call in (
            ["run", GOLDEN, "--record", "cut.tmr"],
            ["run", GOLDEN, "--trace", "cut.csv"],
            ["replay", "export", "whole.tmr", "--trace", "cut.jsonl"],
        ):
            limited = self.spawn(["sh", "-c", 'ulimit -f 4 && exec "$@"', "sh", PROGRAM, *call])
            self.assertIn(call[-1] + ": cannot write: File too large", self.ends(limited, 1))
        self.ends(self.start("replay", "verify", "cut.tmr"), 0)


class Outputs(Case):
    def redirected(self, redirection: str, *words: str) -> Process:
        return self.spawn(["sh", "-c", f'exec "$@" {redirection}', "sh", PROGRAM, *words], **SMALL)

    def full_pipe(self) -> str:
        os.mkfifo(self.folder / "full")
        pipe = os.open(self.folder / "full", os.O_RDWR | os.O_NONBLOCK)
        self.addCleanup(os.close, pipe)
        os.write(pipe, bytes(4 << 20))  # as much as fits
        return "full"

    def test_a_server_needs_no_reader(self) -> None:
        # The reader of this one is gone before the server starts.
        os.mkfifo(self.folder / "broken")
        broken = "3<>broken >broken 2>&1 3<&-"
        for redirection in (">&- 2>&-", ">/dev/full 2>&1", f">{self.full_pipe()} 2>&1", broken):
            with self.subTest(redirection):
                shutil.rmtree(self.folder / "replays", ignore_errors=True)
                server = self.redirected(redirection, "serve", "--speed", "10")
                server.send("help")
                self.start("client", until(server.bound_udp_address)).line_with('"tick": 40')
                self.stop_and_verify(server)

    def test_a_result_that_cannot_be_printed_is_a_failure(self) -> None:
        udp = self.serve().address("udp")
        calls = (["run", GOLDEN], ["rules"], ["status", udp], ["client", udp],
                 ["bots", udp, "--count", "1", "--seconds", "0.5"])
        for redirection in (">&-", ">/dev/full"):
            for call in calls:
                with self.subTest(redirection, call=call):
                    said = self.ends(self.redirected(redirection, *call), 1)
                    self.assertRegex(said, "cannot write to (stdout|standard output)")

    def test_sigterm_ends_a_command_whose_output_is_stuck(self) -> None:
        server, full = self.serve(), self.full_pipe()
        stuck = [self.redirected(f">{full} 2>&1", command, server.address("udp"), *flags)
                 for command, *flags in (["client"], ["bots", "--count", "1"])]
        until(lambda: server.err().count(" joined ") == 2)
        for process in stuck:
            process.child.terminate()
        for process in stuck:
            self.ends(process, 1)
