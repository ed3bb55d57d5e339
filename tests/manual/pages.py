"""The manual, as prose and fenced blocks."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.M | re.S)


class Block(NamedTuple):
    language: str
    file: str  # the name after the language, if any
    text: str


def all_pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks_of(page: Path) -> list[Block]:
    return [Block(*parts) for parts in FENCE.findall(page.read_text())]


def prose_of(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def commands_in(block: Block) -> list[str]:
    lines = block.text.replace("\\\n", " ").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]
