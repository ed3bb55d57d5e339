"""What users stored with a release still reads the same."""

import csv
import json
import unittest
from typing import Any

from kept import ReleaseCase, differences, json_lines

EXPORTS = ("trace", "orders", "chat", "events")
UNIT_KEYS = ("unit", "player", "type", "x", "y", "height")


class Comparing(unittest.TestCase):
    def test_only_a_new_key_is_no_difference(self):
        then = {"a": [1, {"b": 2}]}
        self.assertEqual(differences(then, {"a": [1, {"b": 2, "c": 3}], "d": 4}, ""), [])
        self.assertEqual(differences(then, {"a": [1, {}]}, ""), [".a[1].b is gone"])
        self.assertEqual(differences(then, {"a": [0, {"b": 2}]}, ""), [".a[0] was 1, and is 0"])
        self.assertEqual(len(differences(then, {"a": [1]}, "")), 1)


class Files(ReleaseCase):
    def export(self, replay: str, what: str, *flags: str) -> str:
        return self.tickmarch("replay", "export", replay, "--track", f"--{what}", "-", *flags)

    def rows(self, replay: str, what: str, *flags: str) -> list[Any]:
        return json_lines(self.export(replay, what, "--format", "jsonl", *flags))

    def test_replays_show_all_that_happened(self):
        for replay in ("hosted.tmr", "skirmish.tmr"):
            info = json.loads(self.tickmarch("replay", "info", replay, "--json"))
            if info.pop("verifiable"):
                self.assertIn(info["hash"], self.tickmarch("replay", "verify", replay))
            content = {"info": info}
            for what in EXPORTS:
                content[what] = self.rows(replay, what)
                table = csv.reader(self.export(replay, what).splitlines())
                content[f"{what}.csv"] = [dict(enumerate(row)) for row in table]
            self.as_released(replay, json.loads(json.dumps(content)))

    def test_a_replay_cut_by_a_crash_shows_its_beginning(self):
        whole = (self.folder / "skirmish.tmr").read_bytes()
        (self.folder / "cut.tmr").write_bytes(whole[: len(whole) // 2])
        shown = self.rows("cut.tmr", "trace")
        self.assertGreater(shown[-1]["tick"], 0)
        self.assertEqual(shown, self.rows("skirmish.tmr", "trace")[: len(shown)])

    def test_maps_have_the_same_cells_and_places(self):
        maps = {}
        for name in "ford.tmx ford.tmap pond.png symbols.map bridge.obj bridge.tmap".split():
            info = json.loads(self.tickmarch("map", "info", name, "--json", "--radius", "0.4"))
            info["regions"] = info.pop("sizes")[0]["regions"]
            self.tickmarch("map", "convert", name, f"{name}.map")
            maps[name] = {**info, "cells": (self.folder / f"{name}.map").read_text().split("\n")}
        self.as_released("maps", maps)
        self.assertEqual(maps["ford.tmx"]["links"], 1)
        self.assertEqual(maps["pond.png"]["cells"][7], "T@HSW...")

    def test_a_baked_level_keeps_its_upper_floor(self):
        self.tickmarch("run", "sandbox.json", "--trace", "trace.jsonl")
        first = json_lines((self.folder / "trace.jsonl").read_text())[:8]
        self.assertEqual([row["height"] for row in first if row["unit"] == 1], [3, 3])

    def test_scenarios_set_up_the_same_match(self):
        for name in ("sandbox", "skirmish"):
            self.tickmarch("run", f"{name}.json", "--record", "now.tmr")
            info = json.loads(self.tickmarch("replay", "info", "now.tmr", "--json"))
            keys = "map width height graph mode fog seed ticks_per_second orders edits players"
            listed = len(json.loads((self.folder / f"{name}.json").read_text())["units"])
            units = self.rows("now.tmr", "trace", "--to-tick", "0")[:listed]
            self.as_released(f"{name}-scenario", {
                **{key: info[key] for key in keys.split()},
                "units": [{key: unit[key] for key in UNIT_KEYS} for unit in units],
                "script": self.rows("now.tmr", "orders"),
                "ground": [row for row in self.rows("now.tmr", "events") if "from" in row],
            })
            (self.folder / "now.tmr").unlink()

    def test_rules_read_the_same(self):
        self.as_released("rules", json.loads(self.tickmarch("rules", "rules.toml", "--json")))

    def test_a_config_sets_the_same_and_its_files_load(self):
        self.tickmarch("serve", "--config", "server.toml", "--check-config")
        printed = self.tickmarch("serve", "--config", "server.toml", "--print-config")
        lines = printed.replace(f"{self.folder.resolve()}/", "").splitlines()
        pairs = (line.split("  #")[0].split(" = ") for line in lines if line[:1].isalpha())
        self.as_released("config", {key: value.strip() for key, value in pairs})

    def test_each_kind_of_ban_can_be_lifted(self):
        server = self.serve("--ban-file", "bans.txt", "--admin-token-file", "admin.token")
        admin = ("admin", "--http", server.address("http"), "--admin-token-file", "admin.token")
        for who in ("192.0.2.7", "198.51.100.0/24", "2001:db8:5::/48", "client 4711"):
            self.tickmarch(*admin, "unban", *who.split())
        self.assertEqual((self.folder / "bans.txt").read_text(), "# Every form of line.\n")
