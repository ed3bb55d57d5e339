"""Trains a squad to beat the built-in bot, with Stable-Baselines3's PPO. See docs/training.md."""

from __future__ import annotations

import argparse
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from tickmarch.training import Env

SQUAD = 6
ACTIONS = ["wait", "attack enemy", "attack weakest_enemy"]
ACTIONS += ["move north", "move east", "move south", "move west"]
FIRST_TEST_SEED = 1_000_000  # training never meets these


def make_env() -> gymnasium.Env[Any, Any]:
    mode = Path(__file__).parent / "duel" / "mode.lua"
    env = Env(mode=mode, actions=ACTIONS, max_units=SQUAD, max_others=SQUAD, ticks_per_step=20)
    return gymnasium.wrappers.FlattenObservation(env)


class Curve(BaseCallback):
    """After each rollout, notes the share of the latest 200 episodes that were won."""

    def __init__(self) -> None:
        super().__init__()
        self.points: list[tuple[int, float]] = []
        self._won: deque[bool] = deque(maxlen=200)

    def _on_step(self) -> bool:
        ends = zip(self.locals["dones"], self.locals["infos"])
        self._won.extend(info["outcome"] > 0 for done, info in ends if done)
        return True

    def _on_rollout_end(self) -> None:
        self.points.append((self.num_timesteps, sum(self._won) / max(1, len(self._won))))
        reward = np.mean([episode["r"] for episode in self.model.ep_info_buffer or []])
        print("{:8,} steps: {:4.0%} won, mean reward {:5.2f}".format(*self.points[-1], reward))


def share_won(policy: Callable[[Any, Any], Any], episodes: int, replay: Path | None) -> float:
    """The policy gets the observation and the mask. The replay is of the last episode."""
    env, won = make_env(), 0
    for seed in range(FIRST_TEST_SEED, FIRST_TEST_SEED + episodes):
        observation, info = env.reset(seed=seed)
        terminated = truncated = False
        while not (terminated or truncated):
            action = policy(observation, info["action_mask"])
            observation, _, terminated, truncated, info = env.step(action)
        won += info["outcome"] > 0
    if replay:
        env.get_wrapper_attr("save_replay")(replay)
    return won / episodes


def plot(points: list[tuple[int, float]], baselines: dict[str, float], file: Path) -> None:
    from matplotlib import figure, rc_context, ticker

    picture = figure.Figure(figsize=(7, 3.4), layout="constrained")
    axes = picture.subplots()
    axes.plot(*zip(*points), label="PPO, over its last 200 episodes")
    for (name, share), dashes in zip(baselines.items(), (":", "--")):
        axes.axhline(share, color="grey", linestyle=dashes, label=name)
    axes.set(xlabel="Steps of training", ylabel="Episodes won", xlim=0, ylim=(-0.02, 1))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none"}):
        picture.savefig(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--episodes", type=int, default=200, help="to test each policy on")
    parser.add_argument("--replay", type=Path, help="save an episode of the trained policy")
    parser.add_argument("--plot", type=Path, help="draw the curve, as SVG or PNG")
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # the network is too small to gain from more

    envs = VecNormalize(make_vec_env(make_env, n_envs=32, seed=arguments.seed))
    model = PPO(
        "MlpPolicy", envs, n_steps=32, batch_size=256, n_epochs=6, learning_rate=1e-3,
        gamma=1, gae_lambda=0.7, seed=arguments.seed, device="cpu",
    )
    curve, wall, cpu = Curve(), time.perf_counter(), time.process_time()
    model.learn(arguments.steps, curve)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"Trained in {wall:.0f} s, with {cpu:.0f} s of CPU time.")

    random = np.random.default_rng(arguments.seed)
    policies: dict[str, Callable[[Any, Any], Any]] = {
        "Random play": lambda _, mask: (random.random(mask.shape) * mask).argmax(axis=1),
        "No orders": lambda _, mask: np.zeros(len(mask), np.int64),
        "Trained": lambda seen, _: model.predict(envs.normalize_obs(seen), deterministic=True)[0],
    }
    shares = {}
    for name, policy in policies.items():
        replay = arguments.replay if name == "Trained" else None
        shares[name] = share_won(policy, arguments.episodes, replay)
        print(f"{name}: won {shares[name]:.0%} of {arguments.episodes} new episodes")
    if arguments.plot:
        plot(curve.points, {name: shares[name] for name in list(shares)[:2]}, arguments.plot)


if __name__ == "__main__":
    main()
