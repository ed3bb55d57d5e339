"""Runs includes.py on small made-up trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


def including(*headers: str) -> str:
    return "".join(f'#include "tickmarch/{header}"\n' for header in headers)


class Includes(unittest.TestCase):
    def check(self, status: int, files: dict[str, str]) -> list[str]:
        """Expects the exit status for a tree of these files, and returns the lines printed."""
        with tempfile.TemporaryDirectory() as root:
            for name, text in files.items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(text)
            checker = Path(__file__).with_name("includes.py")
            done = subprocess.run([sys.executable, checker, root], capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return (done.stdout + done.stderr).splitlines()

    def test_a_diamond_and_includes_within_a_folder_pass(self) -> None:
        self.assertEqual(self.check(0, {
            "sim/top/a.cpp": including("sim/top/a.h", "sim/left/b.h", "sim/right/c.h"),
            "sim/left/b.h": including("maps/d.h"),
            "sim/right/c.h": including("maps/d.h"),
        }), ["All 5 includes point one way."])

    def test_two_folders_that_include_each_other_are_reported_once(self) -> None:
        self.assertEqual(self.check(1, {
            "sim/orders/a.cpp": including("maps/grid.h", "sim/route/b.h"),
            "sim/route/c.cpp": including("sim/orders/d.h"),
        }), [
            "A circle: sim/orders -> sim/route -> sim/orders",
            "  sim/orders/a.cpp:2 includes sim/route/b.h",
            "  sim/route/c.cpp:1 includes sim/orders/d.h",
        ])

    def test_a_subfolder_is_a_folder_of_its_own(self) -> None:
        self.assertIn("A circle: sim/move -> sim/move/kernels -> sim/move", self.check(1, {
            "sim/move/a.h": including("sim/move/kernels/b.h"),
            "sim/move/kernels/b.h": "#  include <tickmarch/sim/move/c.h>\n",
        }))

    def test_every_circle_is_reported_and_no_folder_that_only_leads_to_one(self) -> None:
        lines = self.check(1, {
            "net/a/x.h": including("net/b/x.h"),
            "net/b/x.h": including("net/a/x.h", "net/c/x.h"),
            "net/c/x.h": including("net/a/x.h"),
            "tools/main.cpp": including("net/a/x.h"),
        })
        self.assertEqual([line for line in lines if not line.startswith("  net/")], [
            "A circle: net/a -> net/b -> net/a",
            "A circle: net/a -> net/b -> net/c -> net/a",
        ])

    def test_the_match_and_the_modes_may_not_include_what_hosts_them(self) -> None:
        for lower, upper in [("server/game", "net"), ("server/game", "server/modes"),
                             ("server/game", "server/hosting"), ("server/modes", "server/hosting")]:
            with self.subTest(lower=lower, upper=upper):
                self.assertEqual(self.check(1, {f"{lower}/a/b.cpp": including(f"{upper}/c/d.h")}), [
                    f"{lower} may not include {upper}",
                    f"  {lower}/a/b.cpp:1 includes {upper}/c/d.h",
                ])

    def test_the_other_direction_and_similar_names_pass(self) -> None:
        self.check(0, {
            "server/hosting/a.h": including("server/modes/b.h", "server/game/c.h", "net/d.h"),
            "server/game/c.h": including("server/mode.h", "server/modes_list/e.h"),
        })

    def test_comments_tests_and_installed_packages_are_not_read(self) -> None:
        self.check(0, {
            "tools/page/a.h": including("tests/b.h", "maps/c.h", "tools/page/node_modules/d.h"),
            "tests/b.h": including("tools/page/a.h"),
            "maps/c.h": "// " + including("tools/page/a.h"),
            "tools/page/node_modules/d.h": including("tools/page/a.h"),
        })

    def test_a_tree_with_nothing_to_check_fails(self) -> None:
        self.assertIn("found no includes", self.check(1, {})[0])
