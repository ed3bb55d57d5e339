"""The parallel and the batched environments, against the single one."""

import gymnasium
import numpy as np
from scenes import DUEL, Case, allowed_at_random

from tickmarch import LocalMatch, TickmarchError
from tickmarch.training import Env, ParallelEnv, VectorEnv


def seconds_and_outcome(before, after, outcome):
    return after["player"][..., 0] - before["player"][..., 0] + outcome


class Batched(Case):
    def test_it_equals_gymnasiums_own_vector_of_single_environments(self):
        for threads, reward in (1, None), (3, None), (2, seconds_and_outcome):
            options = dict(DUEL, actions=["wait", "attack enemy"], grid=(4, 4), reward=reward)
            options.update(ticks_per_step=40, max_steps=8)
            ours = gymnasium.make_vec("Tickmarch-v0", 5, threads=threads, **options)
            theirs = gymnasium.vector.SyncVectorEnv([lambda: Env(**options)] * 5)
            self.assertIsInstance(ours, VectorEnv)
            self.assertEqual(ours.observation_space, theirs.observation_space)
            self.assertEqual(ours.action_space, theirs.action_space)
            self.assertEqual(ours.metadata["autoreset_mode"], theirs.metadata["autoreset_mode"])
            result = ours.reset(seed=10)
            self.assert_same(result, theirs.reset(seed=10))
            random, endings = np.random.default_rng(1), np.zeros(2)
            for _ in range(24):
                actions = allowed_at_random(result[-1]["action_mask"], random)
                result = ours.step(actions)
                self.assert_same(result, theirs.step(actions))
                endings += np.sum(result[2:4], axis=1)
            self.assertGreater(endings.min(), 0, "some must be terminated, and some truncated")

    def test_a_mask_resets_some_and_any_can_be_saved_or_cloned(self):
        env, waits = VectorEnv(3, **DUEL), np.zeros((3, 6), int)
        env.reset(seed=[7, 8, 9])
        env.step(waits)
        _, info = env.reset(seed=20, options={"reset_mask": np.array([False, True, False])})
        self.assert_same((info["tick"], info["seed"]), ([10, 0, 10], [7, 21, 9]))
        self.assert_same(env.clone().step(waits), env.step(waits))
        env.save_replay(self.folder / "last.tmr", 2)
        status = LocalMatch.load(self.folder / "last.tmr").status
        self.assertEqual((status.tick, status.seed), (20, 9))

    def test_mistakes_are_named_and_change_nothing(self):
        env, actions = VectorEnv(2, **DUEL), np.zeros((2, 6), int)
        env.reset()
        actions[1, 0] = 999
        self.assertRaisesRegex(TickmarchError, "environment 1: an action", env.step, actions)
        self.assert_same(env.step(0 * actions)[4]["tick"], [10, 10])
        self.assertRaisesRegex(ValueError, "2 entries", env.reset, seed=[1])
        self.assertRaisesRegex(TickmarchError, "from 0 to 1", env.save_replay, self.field, 2)
        self.assertRaisesRegex(TickmarchError, "num_envs must be from 1", VectorEnv, 0, **DUEL)
        with self.assertRaisesRegex(TickmarchError, "limit is 4096"):
            VectorEnv(65536, map_size=64, max_units=999)


class Parallel(Case):
    def test_one_agent_among_bots_is_the_single_environment(self):
        for reward in None, seconds_and_outcome:
            single = Env(**DUEL, player=2, reward=reward)
            parallel = ParallelEnv(**DUEL, players=[2], reward=reward)
            result, random = single.reset(seed=4), np.random.default_rng(1)
            self.assert_same([part["player_2"] for part in parallel.reset(seed=4)], list(result))
            while parallel.agents:
                action = allowed_at_random(result[-1]["action_mask"], random)
                result = single.step(action)
                parts = parallel.step({"player_2": action})
                self.assert_same([part["player_2"] for part in parts], list(result))
            self.assertTrue(any(result[2:4]))

    def test_an_agent_that_is_out_leaves_and_the_others_go_on(self):
        units = (1, "tank", 10, 10), (2, "worker", 14, 10), (3, "ranger", 30, 10)
        env = ParallelEnv(**self.scene(*units))
        seen, _ = env.reset(seed=1)
        self.assertEqual(env.agents, ["player_1", "player_2", "player_3"])
        self.assertEqual([seen[agent]["others"][:, 0].sum() for agent in env.agents], [1, 1, 0])
        west = np.full(env.action_space("player_3").shape, env.names.actions.index("move west"))
        outcomes = []
        while env.agents:
            acting = list(env.agents)
            _, rewards, terminated, _, infos = env.step({"player_3": west})
            self.assertEqual(list(rewards), acting)
            outcomes += [(agent, infos[agent]["outcome"]) for agent in acting if terminated[agent]]
        self.assertEqual(outcomes, [("player_2", -1), ("player_1", 1), ("player_3", -1)])
        env.save_replay(self.folder / "three.tmr")
        self.assertEqual(LocalMatch.load(self.folder / "three.tmr").status.winners, [1])
        self.assertRaisesRegex(ValueError, "no agent 'red'", env.step, {"red": west})
        self.assertRaisesRegex(TickmarchError, "listed twice", ParallelEnv, **DUEL, players=[1, 1])
