"""Matches as environments for reinforcement learning. See docs/training.md."""

try:
    import gymnasium
except ImportError as error:
    raise ImportError(f"{error}; install tickmarch[training], or Gymnasium itself") from None

from tickmarch.training._batch import Names
from tickmarch.training.env import Env
from tickmarch.training.parallel_env import ParallelEnv
from tickmarch.training.vector_env import VectorEnv

__all__ = ["Env", "Names", "ParallelEnv", "VectorEnv"]

gymnasium.register(
    "Tickmarch-v0",
    entry_point="tickmarch.training:Env",
    vector_entry_point="tickmarch.training:VectorEnv",
)
