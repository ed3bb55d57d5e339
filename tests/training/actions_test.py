"""Actions do what their names say, and masks agree with the game's own verdicts."""

import numpy as np
from scenes import ECONOMY, EXAMPLES, Case, allowed_at_random, column, picks, play

from tickmarch import LocalMatch, OrderKind
from tickmarch.training import Env

REALMS = {"mode": EXAMPLES / "realms/mode.lua", "max_units": 32, "max_others": 64}
WAYS = {"north": (0, -4), "east": (4, 0), "south": (0, 4), "west": (-4, 0)}


def allowed(env, info, row=0):
    return {name for name, may in zip(env.names.actions, info["action_mask"][row]) if may}


class Masks(Case):
    def test_a_weapon_and_a_price_decide(self):
        units = [(1, "infantry", 9, 9), (1, "ranger", 9, 11), (1, "base", 4, 4)]
        units += [(2, "aircraft", 17, 9)]
        names = ["wait", "move east", "attack enemy", "attack #4", "attack #5", "train worker"]
        env = Env(**self.scene(*units), actions=names, max_units=4, ticks_per_step=1)
        _, info = env.reset()
        self.assertEqual([allowed(env, info, row) for row in range(4)], [
            {"wait", "move east"},
            {"wait", "move east", "attack enemy", "attack #4"},
            {"wait", "train worker"},
            {"wait"},
        ])
        self.assert_same(env.action_masks(), info["action_mask"].ravel())
        # Two hundred gold buys four workers. After that, the action is a wait.
        for may_go_on in True, True, True, False, False:
            seen, *_, info = env.step([0, 0, 5, 5])
            self.assertEqual(("train worker" in allowed(env, info, 2)), may_go_on)
            self.assertEqual(info["refused"], 0)
        self.assertEqual(seen["player"][env.names.player_columns.index("gold")], 0)

    def test_a_scripts_check_decides_too(self):
        env = Env(mode=EXAMPLES / "hill/mode.lua", map_size=64, bots=None)
        self.assertIn("shout", allowed(env, env.reset()[1]))
        *_, info = env.step(picks(env, "shout", "shout"))
        self.assertEqual(info["refused"], 1)  # each could have, but not both
        self.assertNotIn("shout", allowed(env, info))

    def test_any_one_action_that_is_allowed_is_accepted(self):
        for options in ECONOMY, REALMS:
            env, random, tried = Env(**options), np.random.default_rng(1), set()
            _, info = env.reset(seed=1)
            for _ in range(150):
                row, action = random.choice(np.argwhere(info["action_mask"][:, 1:])) + (0, 1)
                *_, info = env.step((np.arange(32) == row) * action)
                self.assertEqual(info["refused"], 0, env.names.actions[action])
                tried.add(env.names.actions[action].split()[0])
            self.assertLessEqual({"move", "build", "gather", "repair"}, tried)

    def test_they_equal_the_verdicts_that_the_library_gives(self):
        for options in ECONOMY, REALMS:
            types = Env(**options).names.unit_types
            names = ["wait", "hold", "cancel", "unload", "lock 1", "rally east", "gather east"]
            names += [f"{order} west" for order in ("move", "patrol", "attack_move", "attack")]
            names += [f"{order} {kind} north" for kind in types for order in ("build", "train")]
            env = Env(**options, actions=names, ticks_per_step=20)
            env.reset(seed=2)
            seen, *_, info = env.step(picks(env))
            env.save_replay(self.folder / f"{len(types)}.tmr")
            match = LocalMatch.load(self.folder / f"{len(types)}.tmr")
            view = match.view(1)
            at = {(view.x[i] / 1024, view.y[i] / 1024): view.id(i) for i in range(len(view.x))}
            rows = {unit[2]: row for row, unit in enumerate(seen["units"]) if unit[0]}  # by type
            for row in rows.values():
                x, y = seen["units"][row, 3:5].tolist()
                accepted = {name for name in names[1:] if self.accepts(match, at[x, y], x, y, name)}
                self.assertEqual(allowed(env, info, row), accepted | {"wait"})

    @staticmethod
    def accepts(match, unit, x, y, name):
        order, *words = name.split()
        dx, dy = WAYS[words.pop()] if words and words[-1] in WAYS else (0, 0)
        types = [kind.name for kind in match.info.unit_types]
        data = bytes(types.index(word) if word in types else int(word) for word in words)
        is_own = order in match.info.order_names
        kind = match.info.order_named(order) if is_own else OrderKind[order.upper()]
        trial = match.clone()
        trial.order(1, kind, [unit], (max(0.5, x + dx), max(0.5, y + dy)), data=data)
        trial.step()
        return trial.verdicts() == [""]

    def test_asking_once_for_each_type_is_the_same_as_asking_for_each_unit(self):
        """Under a script, each unit is asked."""
        kinds = ["infantry", "ranger", "aircraft", "worker", "tank"]
        units = [(1 + i % 2, kinds[i % 5], 8 + 24 * (i % 2), 2 + i) for i in range(28)]
        units += [(1, "tower", 14, 16), (2, "house", 22, 16)]
        script = self.write("mode.lua", 'return { name = "same", base = "skirmish" }')
        names = Env(**self.scene(*units)).names.actions + [f"attack #{row}" for row in range(40)]
        options = dict(actions=names, max_units=20, max_others=20)
        modes = "skirmish", script.name
        envs = [Env(**self.scene(*units, mode=mode), **options) for mode in modes]
        # Attacks would be merged into one order in only one of them.
        moves = np.array([name.startswith(("move", "attack_move")) for name in names])
        infos, random, attacks = [env.reset(seed=1)[1] for env in envs], np.random.default_rng(1), 0
        for _ in range(20):
            self.assert_same(*(info["action_mask"] for info in infos))
            attacks += infos[0]["action_mask"][:, -20:].sum()
            action = allowed_at_random(infos[0]["action_mask"] & moves, random)
            infos = [env.step(action)[4] for env in envs]
        self.assertGreater(attacks, 100)


class Aims(Case):
    def test_a_move_goes_a_stride_and_stays_on_the_map(self):
        units = (1, "scout", 10, 10), (1, "scout", 2, 20), (2, "house", 44, 28)
        env = Env(**self.scene(*units), ticks_per_step=40, stride=5)
        env.reset()
        seen = env.step(picks(env, "move northeast", "move west"))[0]
        np.testing.assert_allclose(seen["units"][:2, 3:5], [[13.54, 6.46], [0.5, 20]], atol=0.2)

    def test_each_of_many_units_attacks_its_nearest_enemy(self):
        random = np.random.default_rng(1)
        cells = random.permutation([(x, y) for x in range(1, 47, 2) for y in range(1, 31, 2)])[:300]
        places = (cells + random.uniform(-0.4, 0.4, cells.shape)).tolist()
        kinds = ["ranger", "ranger", "ranger", "infantry"]
        units = [(1 + i % 2, kinds[i % 4], *place) for i, place in enumerate(places)]
        env = Env(**self.scene(*units, fog=False), ticks_per_step=2)
        before, _ = env.reset()
        after = env.step(picks(env, *["attack enemy"] * 150))[0]
        gaps = before["units"][:, None, 3:5] - before["others"][None, :, 3:5]
        nearest = 150 + np.linalg.norm(gaps, axis=2).argmin(axis=1)
        self.assertEqual(column(env, after["units"], "target"), nearest.tolist())

    def test_the_weakest_is_the_one_with_the_least_share_of_its_health(self):
        env = Env(**self.script("""return { name = "hurt", base = "skirmish", start = function()
            game.remove(game.units { type = "worker" })
            game.spawn(1, "ranger", { x = 24, y = 16 })
            game.spawn(2, "house", { x = 27, y = 16 })
            skirmish.hurt(game.spawn(2, "barracks", { x = 24, y = 21 }), 300)
        end }"""))
        for name, kind in ("attack enemy", "house"), ("attack weakest_enemy", "barracks"):
            seen, _ = env.reset()
            row = column(env, seen["units"], "type").index(env.names.unit_types.index("ranger"))
            seen = env.step(picks(env, *["wait"] * row, name))[0]
            target = int(column(env, seen["units"], "target")[row]) - 256
            self.assertEqual(env.names.unit_types[int(seen["others"][target, 2])], kind)

    def test_random_play_gathers_builds_and_trains(self):
        names = ["wait", "gather neutral", "train worker", "build house south", "build house north"]
        env = Env(**ECONOMY, actions=names, ticks_per_step=400, bots=None)
        env.reset(seed=1)
        fields = dict(zip(env.names.player_columns, play(env, 10)[-1][0]["player"]))
        self.assertTrue(all(fields[name] > 0 for name in ("gathered", "built", "trained")), fields)
