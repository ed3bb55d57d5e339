"""Env: Gymnasium's API, observations, rewards, endings, seeds, clones and replays."""

import pickle
import tempfile
import warnings

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from scenes import DUEL, ECONOMY, EXAMPLES, Case, column, picks, play

from tickmarch import LocalMatch, TickmarchError
from tickmarch.training import Env

TANK_AND_WORKER = (1, "tank", 10, 10), (2, "worker", 14, 10)


class Api(Case):
    def test_check_env_passes_without_a_warning_for_each_kind_of_match(self):
        for options in [
            DUEL,
            dict(ECONOMY, grid=(8, 16)),
            dict(mode="sandbox", map_size=64, units=5),
            dict(mode=EXAMPLES / "hill/mode.lua", map_size=64, player=2),
            dict(mode=EXAMPLES / "realms/mode.lua", grid=(4, 4)),
            dict(mode=EXAMPLES / "survival/mode.lua"),
            dict(map=EXAMPLES / "bridge/bridge.obj", mode="sandbox", units=3),
            self.scene(*TANK_AND_WORKER),
        ]:
            with self.subTest(options), warnings.catch_warnings():
                warnings.simplefilter("error")
                env = gymnasium.make("Tickmarch-v0", **options).unwrapped
                check_env(env)
                for observation, *_ in play(env, 20):
                    self.assertIn(observation, env.observation_space)

    def test_mistakes_are_named(self):
        for kind, words, options in [
            (TickmarchError, "did you mean 'attack'", dict(actions=["wait", "atack enemy"])),
            (TickmarchError, "did you mean 'worker'", dict(actions=["wait", "train wroker"])),
            (TickmarchError, "from 0 to 79", dict(actions=["wait", "attack #80"])),
            (TickmarchError, "nothing may follow", dict(actions=["wait", "move north east"])),
            (TickmarchError, "first action must be 'wait'", dict(actions=["stop"])),
            (TickmarchError, "first action must be 'wait'", dict(actions=[])),
            (TickmarchError, "at most 4096", dict(actions=["wait"] + ["stop"] * 4096)),
            (TickmarchError, "player must be from 1 to 2, not 3", dict(player=3)),
            (TickmarchError, "ticks_per_step must be from 1 to 100000", dict(ticks_per_step=0)),
            (TickmarchError, "width must be from 1 to 64", dict(grid=(8, 65))),
            (TickmarchError, "stride must be", dict(stride=float("nan"))),
            (TickmarchError, "max_units must be from 1 to 262144", dict(max_units=262145)),
            (ValueError, "max_steps must be at least 1", dict(max_steps=0)),
            (ValueError, "bots must be one of", dict(bots="cruel")),
            (TypeError, "tick_per_step", dict(tick_per_step=1)),
        ]:
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                Env(**{**ECONOMY, **options})

    def test_a_bad_step_changes_nothing(self):
        env = Env(**DUEL, actions=["wait", "stop"], max_steps=1)
        self.assertRaisesRegex(TickmarchError, "reset", env.step, [0] * 6)
        env.reset()
        self.assertRaisesRegex(TickmarchError, "from 0 to 1, not -1", env.step, [-1] * 6)
        self.assertRaisesRegex(ValueError, r"shape \(6,\)", env.step, [0])
        self.assertRaisesRegex(ValueError, "integers", env.step, [0.5] * 6)
        self.assertEqual(env.step([0] * 6)[4]["tick"], 10)
        self.assertRaisesRegex(TickmarchError, "is over", env.step, [0] * 6)
        env.close()
        self.assertRaisesRegex(TickmarchError, "closed", env.reset)

    def test_make_vec_takes_gymnasiums_own_options(self):
        envs = gymnasium.make_vec("Tickmarch-v0", 1, render_mode=None, max_episode_steps=1, **DUEL)
        envs.reset(seed=1)
        self.assertTrue(envs.step(np.zeros(envs.action_space.shape, int))[3][0])

    def test_a_failing_script_ends_only_that_episode(self):
        env = Env(**self.script('return { name = "bad", tick = function() error("oops") end }'))
        env.reset()
        self.assertRaisesRegex(TickmarchError, "mode.lua:1: oops", env.step, picks(env))
        self.assertRaisesRegex(TickmarchError, "call reset", env.step, picks(env))
        with tempfile.TemporaryDirectory() as folder:
            env.save_replay(f"{folder}/failed.tmr")
            self.assertEqual(LocalMatch.load(f"{folder}/failed.tmr").status.tick, 0)
        self.assertEqual(env.reset(seed=np.int64(5))[1]["seed"], 5)


class Observations(Case):
    def test_the_columns(self):
        units = (1, "ranger", 10, 10), (2, "tank", 14, 12), (3, "worker", 5, 5)
        env = Env(**self.scene(*units, teams=[1, 2, 1]))
        seen, _ = env.reset()
        types = env.names.unit_types
        self.assertEqual(seen["units"][0, :5].tolist(), [1, 1, types.index("ranger"), 10, 10])
        self.assertCountEqual(seen["others"][:3, :5].tolist(), [
            [1, -1, types.index("tank"), 14, 12],
            [1, 1, types.index("worker"), 5, 5],
            [0, 0, 0, 0, 0],  # the worker may build, so there are spare rows
        ])

    def test_what_is_out_of_sight_changes_nothing(self):
        def first_steps(*hidden):
            env = Env(**self.scene((1, "ranger", 5, 5), *hidden), max_others=4, grid=(8, 12))
            env.reset(seed=1)
            return [(seen, info) for seen, _, _, _, info in play(env, 3)]

        self.assert_same(
            first_steps((2, "tank", 40, 25)),
            first_steps((2, "scout", 30, 28), (2, "ranger", 44, 3)),
        )

    def test_an_enemys_secret_fields_are_hidden_and_a_target_is_a_row(self):
        env = Env(**self.scene((1, "tank", 10, 10), (2, "tank", 15, 10)))
        env.reset()
        seen = env.step(picks(env, "attack enemy"))[0]
        self.assertEqual(column(env, seen["units"], "activity"), [2])
        self.assertEqual(column(env, seen["others"], "activity"), [0])
        self.assertEqual(column(env, seen["units"], "target"), [1])
        self.assertEqual(column(env, seen["others"], "target"), [0])

    def test_a_unit_keeps_its_row_and_one_with_none_waits(self):
        units = [(1, "tank", 10, 10), (2, "scout", 13, 10), (2, "house", 10, 16)]
        env = Env(**self.scene(*units, (2, "tower", 40, 20)), max_units=1, max_others=1)
        seen, info = env.reset()
        self.assertEqual(info["unlisted"], 1)
        rows = []
        for _ in range(10):
            seen, _, _, _, info = env.step([0])
            rows.append(env.names.unit_types[int(column(env, seen["others"], "type")[0])])
        self.assertEqual(list(dict.fromkeys(rows)), ["scout", "house"])
        self.assertEqual(info["unlisted"], 0)

    def test_velocity_is_in_cells_a_second(self):
        env = Env(**self.scene((1, "infantry", 10, 10), (2, "tank", 40, 25)), stride=8)
        env.reset()
        env.step(picks(env, "move south"))
        seen = env.step([0])[0]
        self.assertAlmostEqual(column(env, seen["units"], "velocity_y")[0], 4, delta=0.05)
        self.assertEqual(column(env, seen["units"], "velocity_x"), [0])
        self.assertEqual(seen["player"][0], 1)

    def test_the_grid_counts_units_and_shows_only_the_edits_that_were_seen(self):
        corners = [([0, 0], [3, 1]), ([44, 28], [47, 31])]
        edits = [{"tick": 2, "edit": "block", "from": low, "to": high} for low, high in corners]
        units = (1, "ranger", 5, 5), (1, "ranger", 6, 6), (2, "house", 13, 5), (2, "tank", 40, 25)
        env = Env(**self.scene(*units, edits=edits), grid=(8, 12))
        self.assertEqual(env.reset()[0]["grid"][0].min(), 1)
        planes = dict(zip(env.names.grid_planes, env.step(picks(env))[0]["grid"]))
        self.assertEqual((planes["open"][0, 0], planes["open"][7, 11]), (0.5, 1))
        self.assertEqual((planes["visible"][1, 1], planes["visible"][6, 10]), (1, 0))
        self.assertEqual((planes["own"][1, 1], planes["own"].sum()), (2, 2))
        self.assertEqual((planes["enemies"][1, 3], planes["enemies"].sum()), (1, 1))


class Endings(Case):
    def wait_out(self, env):
        env.reset()
        results = [env.step(picks(env))]
        while not any(results[-1][2:4]):
            results.append(env.step(picks(env)))
        return results

    def test_the_default_reward_is_the_outcome_and_the_change_in_the_lead(self):
        for player, sign in (1, 1), (2, -1):
            results = self.wait_out(Env(**self.scene(*TANK_AND_WORKER), player=player))
            self.assertEqual(results[-1][2:4], (True, False))
            self.assertEqual([each[4]["outcome"] for each in results[-2:]], [0, sign])
            # Of the 430 health, the worker loses its 50, and the tank 1.
            self.assertAlmostEqual(sum(each[1] for each in results), sign * (1 + 49 / 430))

    def test_a_reward_of_ones_own(self):
        def reward(before, after, outcome):
            return after["player"][..., 0] - before["player"][..., 0] + 100 * outcome

        results = self.wait_out(Env(**self.scene(*TANK_AND_WORKER), reward=reward))
        self.assertEqual(results[0][1], 0.5)
        self.assertGreater(results[-1][1], 100)

    def test_running_out_of_time_truncates(self):
        apart = (1, "tank", 5, 5), (2, "tank", 40, 25)
        for options, tick in (self.scene(*apart, ticks=25), 25), (self.scene(*apart), 40):
            *_, terminated, truncated, info = self.wait_out(Env(**options, max_steps=4))[-1]
            self.assertEqual((terminated, truncated, info["tick"]), (False, True, tick))


class Repeating(Case):
    def test_a_seed_fixes_an_episode_and_each_episode_tells_its_own(self):
        env = Env(**DUEL)
        first, _ = env.reset(seed=5)
        second, info = env.reset()
        played = play(env, 200)
        self.assertFalse(np.array_equal(first["units"], second["units"]))
        other = pickle.loads(pickle.dumps(env))
        self.assert_same(other.reset(seed=info["seed"])[0], second)
        self.assert_same(play(other, 200), played)

    def test_a_clone_goes_on_alike_and_apart(self):
        for options in DUEL, dict(ECONOMY, grid=(8, 8), ticks_per_step=40):
            env = Env(**options)
            env.reset(seed=3)
            play(env, 12)
            twin = env.clone()
            played = play(env, 30), env.reset()
            env.close()
            self.assert_same((play(twin, 30), twin.reset()), played)

    def test_a_replay_has_the_episode_even_from_a_clone(self):
        env = Env(**ECONOMY, ticks_per_step=40)
        env.reset(seed=3)
        play(env, 10)
        env = env.clone()
        seen, *_, info = play(env, 10, seed=1)[-1]
        env.save_replay(self.folder / "episode.tmr")
        match = LocalMatch.load(self.folder / "episode.tmr")
        view = match.view(1)
        places = [[view.x[i] / 1024, view.y[i] / 1024] for i, p in enumerate(view.player) if p == 1]
        self.assertEqual(match.status.tick, info["tick"])
        self.assertCountEqual(places, seen["units"][seen["units"][:, 0] == 1, 3:5].tolist())
        self.assertEqual(list(match.player(1).fields.values()), seen["player"][1:].tolist())
        self.assertGreater(match.player(2).fields["trained"], 0)
        self.assertRaisesRegex(TickmarchError, "none", env.save_replay, self.field / "none/a.tmr")
