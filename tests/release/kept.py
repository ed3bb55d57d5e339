"""The folder of the release that RELEASE names, and comparing with what that release did."""

import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from harness import PROGRAM, Case

KEPT = Path(__file__).resolve().parent / os.environ["RELEASE"]
RECORDING = "RECORDING" in os.environ
BUILD = Path(PROGRAM).parent
LARGEST_PLAIN_BYTES = 30_000


def differences(then: Any, now: Any, where: str) -> list[str]:
    """Objects may have gained keys. All else must be equal."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [
            line
            for key in then
            for line in (
                differences(then[key], now[key], f"{where}.{key}")
                if key in now
                else [f"{where}.{key} is gone"]
            )
        ]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = enumerate(zip(then, now))
        return [line for at, (a, b) in pairs for line in differences(a, b, f"{where}[{at}]")]
    return [] if then == now else [f"{where} was {str(then)[:300]}, and is {str(now)[:300]}"]


def json_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


class ReleaseCase(Case):
    """Works in a copy of the release's files."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(KEPT / "files", self.folder, dirs_exist_ok=True)

    def call(self, *words: Any) -> str:
        done = subprocess.run(
            list(map(str, words)), cwd=self.folder, capture_output=True, text=True,
            stdin=subprocess.DEVNULL,
        )
        self.assertEqual(done.returncode, 0, f"{words}\n{done.stdout}{done.stderr}")
        return done.stdout

    def tickmarch(self, *words: str) -> str:
        process = self.start(*words)
        self.ends(process, 0)
        return process.out()

    def install(self) -> Path:
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        return self.folder / "prefix"

    def as_released(self, name: str, now: Any) -> None:
        plain, packed = KEPT / "expected" / f"{name}.json", KEPT / "expected" / f"{name}.json.gz"
        if RECORDING:
            text = (json.dumps(now, indent=1) + "\n").encode()
            if len(text) > LARGEST_PLAIN_BYTES:
                packed.write_bytes(gzip.compress(text, mtime=0))
            else:
                plain.write_bytes(text)
        text = plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes())
        self.assertEqual(differences(json.loads(text), now, name)[:10], [])
