from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from tickmarch.local import Path
from tickmarch.training._batch import (
    REPORT,
    RESET,
    SKIP,
    STEP,
    Batch,
    Info,
    Observation,
    Reward,
    draw_seed,
)
from tickmarch.training._common import Common


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class VectorEnv(Common, gymnasium.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many of Env, which share one prepared map and step on native threads.

    An episode that has ended is reset by the next step, which ignores its action.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(
        self,
        num_envs: int,
        *,
        threads: int | None = None,
        player: int = 1,
        reward: Reward = None,
        **options: Any,
    ) -> None:
        self._arguments = dict(
            options, num_envs=num_envs, threads=threads, player=player, reward=reward
        )
        threads = _usable_cores() if threads is None else threads
        self._batch = Batch([player], num_envs, threads, **options)
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]
        self.num_envs = num_envs
        self.single_observation_space = self._batch.observation_space()
        self.single_action_space = self._batch.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """A single seed counts up by environment. options["reset_mask"] picks those to reset."""
        seeds: Sequence[int | None] = [None] * self.num_envs
        if isinstance(seed, (int, np.integer)):
            super().reset(seed=int(seed))
            seeds = range(seed, seed + self.num_envs)
        elif seed is not None:
            seeds = seed
        chosen = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs), np.bool_)
        if len(seeds) != self.num_envs or chosen.shape != (self.num_envs,):
            raise ValueError(f"a list of seeds and a reset_mask must have {self.num_envs} entries")
        self._run(SKIP, {index: seeds[index] for index in np.flatnonzero(chosen).tolist()})
        return self._batch.episodes.observation(), self._info()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        batch, own_reward = self._batch, self._arguments["reward"]
        batch.episodes.set_actions(actions)
        before = None if own_reward is None else batch.episodes.observation()
        ended = np.flatnonzero(self._report("terminated") + self._report("truncated"))
        self._run(STEP, dict.fromkeys(ended.tolist()))
        after, info = batch.episodes.observation(), self._info()
        rewards = self._report("reward").copy()
        if own_reward is not None:
            rewards[:] = own_reward(before, after, info["outcome"])
            rewards[ended] = 0
        return after, rewards, self._report("terminated") != 0, self._report("truncated") != 0, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The latest masks, a flat row for each environment."""
        return self._batch.masks.reshape(self.num_envs, -1).copy()

    def save_replay(self, path: Path, index: int = 0) -> None:
        """Writes that environment's episode so far. If it has ended, call this before stepping."""
        self._batch.save_replay(index, path)

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "_batch"):  # Gymnasium also closes one whose constructor has failed
            self._batch.close()

    def _run(self, command: int, resets: dict[int, int | None]) -> None:
        batch = self._batch
        batch.commands[:] = command
        for index, seed in resets.items():
            if seed is not None:
                self._randoms[index], _ = seeding.np_random(int(seed))
            batch.commands[index], batch.seeds[index] = RESET, draw_seed(seed, self._randoms[index])
        batch.run()

    def _report(self, name: str) -> NDArray[np.float64]:
        return self._batch.episodes.report[:, REPORT.index(name)]

    def _info(self) -> Info:
        info: Info = {
            "action_mask": self._batch.episodes.mask.copy(),
            **{name: self._report(name).astype(np.int64) for name in REPORT[3:]},
            "seed": self._batch.seeds.copy(),
        }
        # Gymnasium pairs each key with a mask of the environments that have it.
        return {**info, **{f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}}
