"""Measures steps a second with observations and masks, in CPU time. See docs/training.md.

Two squares of infantry face each other under fog, two cells apart, and both sides act at random.
A step is one tick, and an episode is 200 steps.
"""

from __future__ import annotations

import argparse
import json
import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tickmarch.training import ParallelEnv, VectorEnv

DIRECTIONS = "north northeast east southeast south southwest west northwest".split()
ACTIONS = ["wait", "hold", "attack enemy", "attack weakest_enemy"]
ACTIONS += [f"move {direction}" for direction in DIRECTIONS]
STEPS = 200


def battle(units: int, folder: Path) -> dict[str, Any]:
    """The options of an environment with so many units in all."""
    ranks = math.ceil(math.sqrt(units / 2))
    side = max(5 * ranks, 24)
    rows = ("." * side + "\n") * side
    (folder / "field.map").write_text(f"type octile\nheight {side}\nwidth {side}\nmap\n{rows}")
    placed = [
        {
            "player": player,
            "type": "infantry",
            "at": [side / 2 + way * (3 + 2 * (i // ranks)), side / 2 - ranks + 2 * (i % ranks)],
        }
        for player, way in ((1, -1), (2, 1))
        for i in range(units // 2)
    ]
    scenario = {"map": "field.map", "mode": "skirmish", "fog": True, "ticks": 9999, "units": placed}
    (folder / "battle.json").write_text(json.dumps(scenario))
    options = dict(actions=ACTIONS, ticks_per_step=1, stride=2, max_steps=STEPS, bots=None)
    return dict(options, scenario=folder / "battle.json")


def random_actions(shape: tuple[int, ...], share: float) -> Any:
    """For each step of an episode. That share of the units picks one, and the others wait."""
    random = np.random.default_rng(1)
    shape = (STEPS, *shape)
    return random.integers(len(ACTIONS), size=shape) * (random.random(shape) < share)


def cpu_seconds(work: Callable[[], object], at_least: float) -> float:
    """For one call."""
    calls, began = 0, time.process_time()
    while calls == 0 or time.process_time() - began < at_least:
        work()
        calls += 1
    return (time.process_time() - began) / calls


def steps_a_second(env: ParallelEnv, share: float, seconds: float) -> float:
    """Over whole episodes, with their resets."""
    picks = random_actions((2, len(env.action_space("player_1"))), share)
    actions = [dict(zip(env.possible_agents, step)) for step in picks]

    def episode() -> None:
        env.reset(seed=1)
        for action in actions:
            env.step(action)

    return STEPS / cpu_seconds(episode, seconds)


def batched_steps_a_second(env: VectorEnv, share: float, seconds: float) -> tuple[float, float]:
    """In CPU time, and in wall time."""
    actions, episodes = random_actions(env.action_space.shape or (), share), 0

    def episode() -> None:
        nonlocal episodes
        episodes += 1
        env.reset(seed=1)
        for action in actions:
            env.step(action)

    began = time.perf_counter()
    cpu = cpu_seconds(episode, seconds)
    steps = STEPS * env.num_envs
    return steps / cpu, steps * episodes / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, nargs="+", default=[30, 160, 4000, 20000])
    parser.add_argument("--seconds", type=float, default=1, help="for each figure, at least")
    arguments = parser.parse_args()
    seconds, shares = arguments.seconds, (1, 0.1)
    print("| Units | Steps/s, all units act | A tenth act | Reset, ms | Clone, ms |")
    print("|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for units in arguments.units:
            env = ParallelEnv(**battle(units, Path(folder)))
            every, tenth = (steps_a_second(env, share, seconds) for share in shares)
            clone = 1000 * cpu_seconds(env.clone, seconds / 4)
            reset = 1000 * cpu_seconds(env.reset, seconds / 4)
            print(f"| {units:,} | {every:,.0f} | {tenth:,.0f} | {reset:.3g} | {clone:.3g} |")
        units = arguments.units[0]
        batch = VectorEnv(64, **battle(units, Path(folder)))
    print(f"\n64 matches of {units} units, in which only player 1 acts; steps/s of them all:")
    for share in shares:
        cpu, wall = batched_steps_a_second(batch, share, seconds)
        print(f"{share:4.0%} of its units act: {cpu:,.0f} in CPU time, {wall:,.0f} in wall time")


if __name__ == "__main__":
    main()
