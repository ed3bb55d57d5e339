"""Runs the program that TICKMARCH names in a scratch folder, on free loopback ports."""

import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Callable, Optional

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = os.path.abspath(os.environ["TICKMARCH"])
PATIENCE_S = 60
KEY = "QWErtyuiopASDFGHjklzxcvbnm1234567890poiuytA="
INHERITED = {name: os.environ[name] for name in ("PATH", "TSAN_OPTIONS") if name in os.environ}
SMALL = {
    "TICKMARCH_LISTEN": "127.0.0.1:0",
    "TICKMARCH_HTTP": "127.0.0.1:0",
    "TICKMARCH_MAP_SIZE": "48",
    "TICKMARCH_UNITS": "2",
}


def until(look: Callable[[], Any], explain: Callable[[], str] = str) -> Any:
    """The first true value of `look`."""
    deadline = time.monotonic() + PATIENCE_S
    while not (seen := look()):
        if time.monotonic() > deadline:
            raise AssertionError("waited in vain\n" + explain())
        time.sleep(0.02)
    return seen


def request(
    address: str, path: str, body: Optional[str] = None, **headers: str
) -> tuple[int, str]:
    connection = HTTPConnection(address, timeout=PATIENCE_S)
    try:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, body, named)
        reply = connection.getresponse()
        return reply.status, reply.read().decode(errors="replace")
    finally:
        connection.close()


class Process:
    def __init__(self, command: list[str], folder: Path, environment: dict[str, str]) -> None:
        self._logs = Path(tempfile.mkdtemp(dir=folder))
        with (self._logs / "out").open("w") as out, (self._logs / "err").open("w") as err:
            self.child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=out, stderr=err, cwd=folder,
                env={**INHERITED, **environment}, bufsize=0,
            )

    def out(self) -> str:
        return (self._logs / "out").read_text()

    def err(self) -> str:
        return (self._logs / "err").read_text()

    def send(self, line: str) -> None:
        assert self.child.stdin
        self.child.stdin.write(line.encode() + b"\n")

    def line_with(self, text: str) -> str:
        def look() -> Optional[str]:
            ended = self.child.poll() is not None
            found = next((line for line in self.out().split("\n")[:-1] if text in line), None)
            assert found or not ended, f"ended without {text}:\n{self.out()}{self.err()}"
            return found

        return str(until(look, lambda: self.out() + self.err()))

    def address(self, kind: str) -> str:
        """Of a server: "udp" or "http"."""
        return dict(word.split("=") for word in self.line_with("ready ").split()[1:])[kind]

    def status(self) -> Any:
        return json.loads(request(self.address("http"), "/status")[1])

    def match(self) -> Any:
        return self.status()["matches"][0]

    def bound_udp_address(self) -> Optional[str]:
        """Of a server on IPv4 loopback that cannot print it."""
        process = Path(f"/proc/{self.child.pid}")
        try:
            held = {os.readlink(link) for link in (process / "fd").iterdir()}
        except FileNotFoundError:  # it closed one meanwhile
            return None
        for row in map(str.split, (process / "net/udp").read_text().splitlines()):
            if f"socket:[{row[9]}]" in held:
                return f"127.0.0.1:{int(row[1].split(':')[1], 16)}"
        return None

    def finish(self) -> int:
        assert self.child.stdin
        self.child.stdin.close()
        return self.child.wait(PATIENCE_S)

    def kill(self) -> None:
        self.child.kill()
        self.finish()
        assert not re.search("Sanitizer|runtime error", self.err()), self.err()


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def spawn(self, command: list[str], **environment: str) -> Process:
        process = Process(command, self.folder, environment)
        self.addCleanup(process.kill)
        return process

    def start(self, *words: str, **environment: str) -> Process:
        return self.spawn([PROGRAM, *words], **environment)

    def serve(self, *flags: str, **environment: str) -> Process:
        return self.start("serve", *flags, **{**SMALL, **environment})

    def join(self, server: Process, *flags: str) -> Process:
        client = self.start("client", server.address("udp"), *flags)
        client.line_with('"joined"')
        return client

    def ends(self, process: Process, code: int) -> str:
        """Checks the exit status, and returns all that was printed."""
        self.assertEqual(process.finish(), code, process.out() + process.err())
        return process.out() + process.err()

    def replays(self) -> list[Path]:
        return sorted((self.folder / "replays").glob("*.tmr"))

    def stop_and_verify(self, server: Process) -> Any:
        """Checks that its replays are whole, and returns the `info` of the last."""
        server.child.terminate()
        self.ends(server, 0)
        self.assertTrue(self.replays())
        for file in map(str, self.replays()):
            self.ends(self.start("replay", "verify", file), 0)
            info = json.loads(self.ends(self.start("replay", "info", file, "--json"), 0))
            self.assertTrue(info["complete"])
        return info

    def keeps_secret(self, secret: str, printed: str) -> None:
        """At most 8 bytes in a row may show."""
        for at in range(len(secret) - 8):
            self.assertNotIn(secret[at:][:9], printed)
