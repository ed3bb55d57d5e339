"""Maps for the server to rotate."""

import random
from pathlib import Path

SIDE = 96


def write_map(file: Path, seed: int) -> str:
    """Open ground with scattered rocks, in Moving AI's format."""
    dice = random.Random(seed)
    rows = [["."] * SIDE for _ in range(SIDE)]
    for _ in range(25):
        left, top = dice.randrange(SIDE - 4), dice.randrange(SIDE - 4)
        for y in range(top, top + 4):
            rows[y][left:left + 4] = "@@@@"
    header = f"type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n"
    file.write_text(header + "".join("".join(row) + "\n" for row in rows))
    return str(file)
