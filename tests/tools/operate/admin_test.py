"""Administration from stdin and over HTTP, `tickmarch status`, and the log."""

import json
import os
import pty
import re
import socket
import sys
import time
from typing import Optional

from harness import KEY, PROGRAM, ROOT, SMALL, Case, Process, request, until

TOKEN = "0123456789abcdef"
MAP = "type octile\nheight 48\nwidth 48\nmap\n" + ("." * 48 + "\n") * 48


class Console(Case):
    def test_a_match_is_paused_ended_and_followed_by_another_map(self) -> None:
        server = self.serve()
        client = self.join(server)
        server.send("say Back in five\r")
        client.line_with("Back in five")

        until(lambda: server.status()["state"] == "playing")
        server.send("pause")
        until(lambda: server.status()["matches"][0]["phase"] == "paused")
        paused_at = server.status()["matches"][0]["tick"]
        time.sleep(0.6)
        self.assertEqual(server.status()["matches"][0]["tick"], paused_at)
        server.send("resume")
        until(lambda: server.status()["matches"][0]["tick"] > paused_at)

        server.send("map lost.map\npuase\nkick\nkick 99")
        server.line_with("error: lost.map")
        server.line_with("did you mean 'pause'?")
        server.line_with("error: usage: kick ID [REASON]")
        server.line_with("error: no client has the id '99'")
        server.send(f"map {self.write('open field.map', MAP)}\nend")
        self.assertIn('"left"', self.ends(client, 0))
        self.join(server, "--name", "Ada")
        until(lambda: "Ada" in str(server.status()))
        server.send("status\nplayers")
        server.line_with("sandbox on open field")
        self.assertRegex(server.line_with('"Ada"'), r" 127\.0\.0\.1:\d+ ")

    def test_a_secret_named_as_a_map_is_not_printed(self) -> None:
        server = self.serve()
        server.send("map " + self.write("key", KEY))
        self.keeps_secret(KEY, server.line_with("error: key: not a") + server.err())

    def test_no_map_replaces_a_replay(self) -> None:
        replay = str(max((ROOT / "tests/server/replays").glob("sandbox-*.tmr")))
        ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        for flag in ("--resume", "--replay"):
            server = self.start("serve", *ports, flag, replay, "--at", "20")
            waiting = until(lambda: server.status()["matches"])[0]
            server.send("map " + self.write("field.map", MAP))
            server.line_with(f"error: this server was started with {flag}")
            self.assertEqual(server.status()["matches"][0]["map"], waiting["map"])

    def test_a_drained_server_exits_after_its_match(self) -> None:
        server = self.serve()
        self.join(server)
        until(lambda: server.status()["state"] == "playing")
        server.send("drain")
        until(lambda: request(server.address("http"), "/readyz")[0] == 503)
        self.assertEqual(server.status()["matches"][0]["phase"], "playing")
        server.send("end")
        self.ends(server, 0)

    def test_a_closed_stdin_is_harmless(self) -> None:
        for redirection in ("</dev/null", "<&-"):
            server = self.spawn(["sh", "-c", f'exec "$0" serve {redirection}', PROGRAM], **SMALL)
            self.join(server).line_with('"state"')
            server.child.terminate()
            self.ends(server, 0)

    def test_an_output_that_nobody_reads_holds_up_neither_play_nor_exit(self) -> None:
        os.mkfifo(self.folder / "pipe")
        with open(os.open(self.folder / "pipe", os.O_RDWR)) as pipe:
            server = self.spawn(["sh", "-c", 'exec "$0" serve >pipe', PROGRAM], **SMALL)
            udp = pipe.readline().split()[1].removeprefix("udp=")
            server.send("help\n" * 1000)
            self.start("client", udp).line_with('"tick": 20')
            server.child.terminate()
            self.ends(server, 0)

    def test_a_background_job_leaves_the_terminal_until_it_is_brought_back(self) -> None:
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        # Stands in for a shell with job control; a line on its stdin is `fg`.
        shell = """if True:
            import os, subprocess, sys
            os.setsid()
            terminal = os.open(sys.argv[2], os.O_RDWR)
            job = subprocess.Popen([sys.argv[1], "serve"], stdin=terminal, preexec_fn=os.setpgrp)
            try:
                input()
                os.tcsetpgrp(terminal, job.pid)
                sys.exit(job.wait(60))
            finally:
                job.kill()"""
        server = self.spawn([sys.executable, "-c", shell, PROGRAM, os.ttyname(terminal)], **SMALL)
        try:
            os.write(keyboard, b"stop\n")
            self.join(server).line_with('"tick": 20')
            server.send("fg")
        finally:
            self.assertIn("stopping", self.ends(server, 0))


class Http(Case):
    def admin(self, server: Process, *words: str) -> Process:
        return self.start("admin", "--http", server.address("http"), *words)

    def test_kicks_and_bans_and_a_ban_outlasts_a_restart(self) -> None:
        config = self.write("a.toml", "admin_token_file = 'token'\nban_file = 'bans'\ngrace = 1")
        (self.folder / "bans").write_bytes("# mine\r\n192.0.2.1".encode("utf-16"))
        server = self.serve("--config", config)
        self.join(server)
        self.assertEqual((self.folder / "token").stat().st_mode & 0o777, 0o600)
        for action, told in (("kick", "too loud"), ("ban", "banned")):
            client = self.join(server, "--name", action)
            rows = until(lambda: [
                row for row in self.ends(self.admin(server, "players"), 0).split("\n")
                if row.endswith(f'"{action}"')
            ])
            self.assertNotIn("127.0.0.1", rows[0])
            words = [action, "--", rows[0].split()[0], "too", "loud"]
            self.ends(self.admin(server, "--config", config, *words), 0)
            self.assertIn(told, client.line_with('"left"'))
        self.assertEqual(
            (self.folder / "bans").read_text(), '# mine\n192.0.2.1\n127.0.0.1  # "ban" too loud\n'
        )
        self.ends(self.admin(server, "--config", config, "stop"), 0)
        self.assertNotIn((self.folder / "token").read_text().strip(), self.ends(server, 0))

        server = self.serve("--config", config)
        self.assertIn("banned", self.ends(self.start("client", server.address("udp")), 1))
        self.ends(self.admin(server, "--config", config, "unban", "127.0.0.2"), 1)
        self.ends(self.admin(server, "--config", config, "unban", "127.0.0.1"), 0)
        self.join(server)

    def test_a_change_needs_the_token_and_cannot_come_from_a_page(self) -> None:
        server = self.serve("--admin-token-file", self.write("token", TOKEN))
        http, right = server.address("http"), "Bearer " + TOKEN
        cases: list[tuple[int, str, Optional[str], dict[str, str]]] = [
            (401, "/admin", "drain", {}),
            (401, "/admin", "bans", {}),
            (401, "/admin", "drain", {"Authorization": right[:-1] + "0"}),
            (401, "/admin", "drain", {"Authorization": right[:-1]}),
            (401, "/admin?token=" + TOKEN, "drain", {"Cookie": "token=" + TOKEN}),
            (403, "/admin", "drain", {"Authorization": right, "Origin": "http://" + http}),
            (405, "/admin?drain", None, {"Authorization": right}),
            (400, "/admin", "status\ndrain", {}),
            (400, "/admin", "ban 192.0.2.1 a\n::/0", {"Authorization": right}),
            (413, "/admin", "", {"Authorization": right, "Content_Length": "4097"}),
            (411, "/admin", "", {"Authorization": right, "Content_Encoding": "gzip"}),
        ]
        for status, path, body, headers in cases:
            self.assertEqual(request(http, path, body, **headers)[0], status, (body, headers))
        self.assertFalse(server.status()["draining"])
        self.assertIn("needs the server's", self.ends(self.admin(server, "drain"), 2))
        self.assertEqual(request(http, "/admin", "drain", Authorization=right), (200, "draining\n"))
        self.ends(server, 0)

    def test_without_a_token_file_nothing_can_be_changed(self) -> None:
        server = self.serve()
        for header in ("", "Bearer ", "Bearer " + TOKEN):
            status, _ = request(server.address("http"), "/admin", "stop", Authorization=header)
            self.assertEqual(status, 403)
        self.assertIn("waiting", self.ends(self.admin(server, "status"), 0))


class Status(Case):
    def test_tells_what_is_hosted(self) -> None:
        password = ["--password-file", self.write("password", "sesame")]
        server = self.serve("--players", "3", *password)
        self.join(server, *password).line_with('"tick": 20')
        said = json.loads(self.ends(self.start("status", server.address("udp"), "--json"), 0))
        match = said["matches"][0]
        self.assertEqual(said["access"], "password")
        self.assertEqual((match["phase"], match["players"], match["seats"]), ("playing", 1, 3))
        self.assertIn("players 1/3", self.ends(self.start("status", server.address("udp")), 0))

    def test_fails_where_nothing_answers(self) -> None:
        with socket.socket(type=socket.SOCK_DGRAM) as silent:
            silent.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{silent.getsockname()[1]}"
            self.assertIn(address, self.ends(self.start("status", address, "--wait", "1"), 1))


class Log(Case):
    def test_each_json_line_is_one_object_and_a_flood_is_cut_short(self) -> None:
        server = self.serve("--log-format", "json")
        self.join(server, "--name", '", "level": "error')
        for _ in range(500):
            request(server.address("http"), "/admin", "stop")
        server.send("say \x1b[2J" + "\x01" * 2000 + "\nstop")
        self.ends(server, 0)
        lines = [json.loads(line) for line in server.err().splitlines()]
        self.assertEqual({tuple(line) for line in lines}, {("time", "level", "message")})
        self.assertEqual({line["level"] for line in lines}, {"info", "warning"})
        self.assertTrue(any("level" in line["message"] for line in lines))
        cut = r"say \\x1b\[2J(\\x01){300,800}\.\.\.$"
        self.assertTrue(any(re.search(cut, line["message"]) for line in lines))
        self.assertIn(sum("refused admin" in line["message"] for line in lines), range(200, 400))

    def test_a_failure_to_start_is_json_too(self) -> None:
        printed = self.ends(self.serve("--log-format", "json", "--map", "lost.map"), 1)
        self.assertEqual(json.loads(printed)["level"], "error")
