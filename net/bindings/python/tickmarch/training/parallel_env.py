from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import ArrayLike

from tickmarch.local import Path
from tickmarch.training._batch import RESET, STEP, Batch, Info, Observation, Reward, draw_seed
from tickmarch.training._common import Common


class _Standalone:
    """Stands in for PettingZoo's base class where that is not installed."""

    agents: list[str]
    possible_agents: list[str]

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> Any:
        return self


_Base = _Standalone
if not TYPE_CHECKING:
    try:
        from pettingzoo import ParallelEnv as _Base  # noqa: F811
    except ImportError:
        pass


class ParallelEnv(Common, _Base):
    """Several players at once, with PettingZoo's parallel API. Player 1 is the agent "player_1"."""

    metadata = {"name": "tickmarch_v0", "render_modes": []}
    render_mode = None

    def __init__(
        self, *, players: Sequence[int] = (), reward: Reward = None, **options: Any
    ) -> None:
        self._arguments = dict(options, players=players, reward=reward)
        batch = self._batch = Batch(players, 1, 1, **options)
        self._index = {f"player_{player}": i for i, player in enumerate(batch.players)}
        self._random, _ = seeding.np_random()
        self.possible_agents = list(self._index)
        self.agents = []
        self.observation_spaces = {agent: batch.observation_space() for agent in self._index}
        self.action_spaces = {agent: batch.action_space() for agent in self._index}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        if seed is not None:
            self._random, _ = seeding.np_random(seed)
        batch = self._batch
        batch.commands[0], batch.seeds[0] = RESET, draw_seed(seed, self._random)
        batch.run()
        self.agents = list(self.possible_agents)
        observations, _, _, _, infos = self._results()
        return observations, infos

    def step(self, actions: Mapping[str, ArrayLike]) -> tuple[dict[str, Any], ...]:
        """The units of an agent that is left out get no new orders."""
        batch, own_reward = self._batch, self._arguments["reward"]
        for agent in actions:
            if agent not in self._index:
                raise ValueError(f"there is no agent {agent!r}; they are {', '.join(self._index)}")
        before = {}
        for agent in self.agents:
            window = batch.agents[self._index[agent]]
            if agent in actions:
                window.set_actions(actions[agent])
            else:
                window.actions.fill(0)
            if own_reward is not None:
                before[agent] = window.observation()
        batch.commands[0] = STEP
        batch.run()
        results = after, rewards, terminated, truncated, infos = self._results()
        for agent in before:
            rewards[agent] = float(own_reward(before[agent], after[agent], infos[agent]["outcome"]))
        self.agents = [each for each in self.agents if not (terminated[each] or truncated[each])]
        return results

    def save_replay(self, path: Path) -> None:
        """Writes the episode so far. Call it before the next reset()."""
        self._batch.save_replay(0, path)

    def close(self) -> None:
        self._batch.close()

    def _results(self) -> tuple[dict[str, Any], ...]:
        results: tuple[dict[str, Any], ...] = {}, {}, {}, {}, {}
        seen, rewards, terminated, truncated, infos = results
        for agent in self.agents:
            result = self._batch.agents[self._index[agent]].result()
            seen[agent], rewards[agent], terminated[agent], truncated[agent], infos[agent] = result
        return results
