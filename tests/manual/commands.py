"""Runs the shell blocks of one page as a reader would. See docs/contributing.md."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Optional

from pages import ROOT, blocks_of, commands_in

NOT_IN_CI = re.compile(r"# Not run in CI: \w")
TIMEOUT_S = 120
# Commands that go on until they are stopped, and what each prints once it works.
LONG_RUNNING = [
    (r"\bserve\b(?!.*--(check|print)-config)", "^ready "),
    (r'"order".* client ', '"accepted"'),
    (r" client ", '"joined"'),
    (r" (play |replay view |demo .*--play)", "^http://"),
]


class Command:
    def __init__(self, line: str, exports: list[str]) -> None:
        self.line = line
        self._log = tempfile.NamedTemporaryFile("a+", errors="replace")
        # The trap lets the shell survive a SIGTERM to its group and report the command's status.
        script = "\n".join(["trap : TERM", *exports, line])
        self._shell = subprocess.Popen(
            ["bash", "-euo", "pipefail", "-c", script], stdin=subprocess.DEVNULL,
            stdout=self._log, stderr=self._log, start_new_session=True,
        )

    def output(self) -> str:
        return Path(self._log.name).read_text(errors="replace")

    def fail(self, why: str) -> None:
        sys.exit(f"{self.line}\n{self.output()[-2000:]}\nThat command {why}.")

    def await_line(self, pattern: str) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        while not re.search(pattern, self.output(), re.M):
            if self._shell.poll() is not None or time.monotonic() > deadline:
                self.fail(f"never printed /{pattern}/")
            time.sleep(0.05)

    def finish(self) -> None:
        try:
            if self._shell.wait(TIMEOUT_S) != 0:
                self.fail(f"exited with {self._shell.returncode}")
        except subprocess.TimeoutExpired:
            self.fail("did not end")

    def send(self, number: int) -> None:
        if self._shell.poll() is None:
            os.killpg(self._shell.pid, number)

    def stop(self) -> None:
        self.send(signal.SIGTERM)
        self.finish()


def prepare_folder(folder: Path) -> None:
    """Links in the checkout, and makes the files that the manual's commands refer to."""
    Path("build").mkdir()
    built = ("build/tickmarch", "build/cmake_install.cmake", "build/tests")
    for name in (".ci", "examples", "net", "tests", "tools", *built):
        (folder / name).symlink_to(ROOT / name)
    for name in ("arena.tmx", "delta.tmx"):
        shutil.copy(ROOT / "examples/maps/arena.tmx", name)
    shutil.copy(ROOT / "examples/maps/detour.json", "gap.json")
    # CI has run the tests by now, so here they are only listed.
    Path("bin").mkdir()
    Path("bin/ctest").write_text(f'#!/bin/sh\nexec {shutil.which("ctest")} "$@" --show-only\n')
    Path("bin/ctest").chmod(0o755)
    os.environ["PATH"] = f"{folder}/bin:{ROOT}/build:{os.environ['PATH']}"
    os.environ["TICKMARCH_NO_BROWSER"] = "true"
    Command("""tickmarch rules >mine.toml
        tickmarch map render arena.tmx arena.png --scale 1
        tickmarch map convert arena.tmx arena.map
        printf 'version 1\\n0\\tarena.map\\t64\\t64\\t3\\t4\\t40\\t30\\t0\\n' >arena.map.scen
        tickmarch run --bots 2 --map arena.tmx --ticks 1300 --record match.tmr""", []).finish()


def run(page: Path, started: list[Command]) -> str:
    exports: list[str] = []
    server: Optional[Command] = None
    skipped = 0
    for block in blocks_of(page):
        if block.file:
            Path(block.file).write_text(block.text)
        elif block.language in ("bash", "shell", "console"):
            sys.exit(f"fence commands as sh, not {block.language}")
        elif block.language == "sh" and NOT_IN_CI.match(block.text):
            skipped += len(commands_in(block))
        elif block.language == "sh":
            for line in commands_in(block):
                words = line.partition(" # ")[0].strip().removesuffix("&")
                ready = next((out for form, out in LONG_RUNNING if re.search(form, words)), None)
                if server and ready == "^ready ":
                    server.stop()
                started.append(command := Command(words, exports))
                if ready is None:
                    command.finish()
                else:
                    command.await_line(ready)
                if ready == "^ready ":
                    server = command
                elif ready:
                    command.stop()
                if words.startswith("export "):
                    exports.append(words)
    if server:
        server.stop()
    return f"{len(started)} commands ran, and {skipped} were skipped"


def main() -> None:
    page, began = Path(sys.argv[1]).resolve(), time.monotonic()
    started: list[Command] = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare_folder(Path(folder))
        try:
            print(f"{page.name}: {run(page, started)} ({time.monotonic() - began:.0f} s)")
        except SystemExit as failure:
            sys.exit(f"{page.name}: {failure}")
        finally:
            for command in started:
                command.send(signal.SIGKILL)


if __name__ == "__main__":
    main()
