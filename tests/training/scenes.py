"""What the tests of the environments share. .ci/steps/training runs them."""

import json
import tempfile
import unittest
from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
DUEL = {"mode": EXAMPLES / "training/duel/mode.lua", "max_units": 6, "max_others": 6}
ECONOMY = {"map_size": 64, "max_units": 32, "max_others": 48}


def allowed_at_random(mask, random):
    return (random.random(mask.shape) * mask).argmax(axis=-1)


def play(env, steps, seed=0):
    """Random play from where it is, until the episode ends. Returns what each step did."""
    random, results = np.random.default_rng(seed), []
    while len(results) < steps and not (results and any(results[-1][2:4])):
        mask = env.action_masks().reshape(len(env.action_space), -1)
        results.append(env.step(allowed_at_random(mask, random)))
    return results


def column(env, rows, name):
    return rows[..., env.names.unit_columns.index(name)].tolist()


def picks(env, *names):
    """For the first rows; the rest wait."""
    rest = [0] * (len(env.action_space) - len(names))
    return [env.names.actions.index(name) for name in names] + rest


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        rows = ("." * 48 + "\n") * 32
        self.field = self.write("field.map", f"type octile\nheight 32\nwidth 48\nmap\n{rows}")

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def scene(self, *units, **keys):
        """Options for a skirmish with no bots. Each unit is a player, a type, x and y."""
        listed = [{"player": player, "type": kind, "at": at} for player, kind, *at in units]
        plan = dict(map="field.map", mode="skirmish", fog=True, ticks=2000, units=listed)
        text = json.dumps({**plan, **keys})
        return dict(scenario=self.folder / "scene.json", scenario_text=text, bots=None)

    def script(self, text):
        return dict(mode=self.write("mode.lua", text), map=self.field, bots=None)

    def assert_same(self, first, second):
        np.testing.assert_equal(first, second)
