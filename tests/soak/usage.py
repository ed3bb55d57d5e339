"""Samples a process's memory, descriptors and threads, and detects leaks."""

import os
from pathlib import Path
from statistics import median
from typing import NamedTuple, Sequence


class Usage(NamedTuple):
    resident_mb: float
    descriptors: float
    threads: float

    def __str__(self) -> str:
        return f"{self.resident_mb:.1f} MB, {self.descriptors:g} fds, {self.threads:g} threads"


def usage_of(pid: int) -> Usage:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return Usage(
        pages * os.sysconf("SC_PAGE_SIZE") / 1e6,
        len(os.listdir(f"/proc/{pid}/fd")),
        len(os.listdir(f"/proc/{pid}/task")),
    )


def quarters(samples: Sequence[Usage]) -> list[Usage]:
    """The median of each resource."""
    edges = [len(samples) * quarter // 4 for quarter in range(5)]
    return [Usage._make(map(median, zip(*samples[a:b]))) for a, b in zip(edges, edges[1:])]


def growth(samples: Sequence[Usage], slack: Usage) -> list[str]:
    """Names what grew by more than its slack between the second quarter and the last.

    The first quarter is left out as warm-up.
    """
    _, early, _, late = quarters(samples)
    return [
        f"{name} grew from {before:g} to {after:g}"
        for name, before, after, allowed in zip(Usage._fields, early, late, slack)
        if after - before > allowed
    ]
