from __future__ import annotations

import operator
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickmarch.local import Path
from tickmarch.training._batch import RESET, STEP, Batch, Info, Observation, Reward, draw_seed
from tickmarch.training._common import Common


class Env(Common, gymnasium.Env[Observation, ArrayLike]):
    """One player against bots. docs/training.md lists the options."""

    def __init__(self, *, player: int = 1, reward: Reward = None, **options: Any) -> None:
        self._arguments = dict(options, player=player, reward=reward)
        self._batch = Batch([player], 1, 1, **options)
        self.observation_space = self._batch.observation_space()
        self.action_space = self._batch.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        seed = None if seed is None else operator.index(seed)  # such as one of NumPy's
        super().reset(seed=seed)
        batch = self._batch
        batch.commands[0], batch.seeds[0] = RESET, draw_seed(seed, self.np_random)
        batch.run()
        observation, _, _, _, info = batch.agents[0].result()
        return observation, info

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        batch, own_reward = self._batch, self._arguments["reward"]
        agent = batch.agents[0]
        agent.set_actions(action)
        batch.commands[0] = STEP
        if own_reward is None:
            batch.run()
            return agent.result()
        before = agent.observation()
        batch.run()
        after, _, terminated, truncated, info = agent.result()
        return after, float(own_reward(before, after, info["outcome"])), terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The latest mask, flat, as sb3-contrib's MaskablePPO asks for it."""
        return self._batch.masks.flatten()

    def save_replay(self, path: Path) -> None:
        """Writes the episode so far. Call it before the next reset()."""
        self._batch.save_replay(0, path)

    def close(self) -> None:
        self._batch.close()
