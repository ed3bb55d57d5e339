"""Each command that has threads, with enough work for all of them. It is for sanitized builds."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from harness import Case, Process, request, until

FOUR = ("--threads", "4")
OPEN_MAP = "type octile\nheight 128\nwidth 128\nmap\n" + ("." * 128 + "\n") * 128


def crossing(units: int) -> dict[str, Any]:
    """Two armies swap sides in squads, round a wall that is put up on the way."""
    places = [[4.5 + unit % 40 + 80 * (unit % 2), 4.5 + unit // 40] for unit in range(units)]
    return {
        "map": "open.map", "ticks": 60,
        "unit_types": {"soldier": {"radius": 0.4, "speed": 8}},
        "units": [{"player": 1 + unit % 2, "type": "soldier", "at": at}
                  for unit, at in enumerate(places)],
        "orders": [{"tick": 0, "player": 1 + squad % 2, "order": "move",
                    "units": list(range(squad, units, 50)),
                    "to": [110.5 - 90 * (squad % 2), 10.5 + 2 * squad]} for squad in range(50)],
        "edits": [{"tick": 5, "edit": "block", "from": [62, 10], "to": [64, 110]}],
    }


class Threads(Case):
    def browse(self, page: Process, asks: list[dict[str, Any]]) -> None:
        origin = page.line_with("http").rstrip("/")

        def post(name: str, body: Any) -> int:
            return request(origin.removeprefix("http://"), "/api/" + name, json.dumps(body),
                           Origin=origin, Content_Type="application/json")[0]

        with ThreadPoolExecutor(4) as tabs:
            self.assertEqual(list(tabs.map(lambda ask: post("sync", ask), asks)), [200] * len(asks))
        post("quit", {})
        self.ends(page, 0)

    def test_a_crowd_is_run_verified_exported_and_viewed(self) -> None:
        self.write("open.map", OPEN_MAP)
        scenario = self.write("crossing.json", json.dumps(crossing(4000)))
        for graph in ("grid", "navmesh"):
            file = graph + ".tmr"
            self.ends(self.start("run", scenario, "--graph", graph, "--record", file, *FOUR), 0)
            self.ends(self.start("replay", "verify", file, *FOUR), 0)
        self.ends(self.start("replay", "export", file, "--trace", "out.csv", "--to-tick", "3"), 0)
        self.assertEqual(len((self.folder / "out.csv").read_text().splitlines()), 1 + 4 * 4000)
        self.browse(self.start("replay", "view", file, "--no-browser"),
                    [{"tick": tick, "debug": True, "unit": 1} for tick in (5, 40, 10, 60)])

    def test_a_skirmish_is_joined_for_the_page(self) -> None:
        server = self.serve("--mode", "skirmish", "--map-size", "96", "--countdown", "0",
                            "--lobby-time", "1", "--speed", "5", *FOUR)
        page = self.start("play", server.address("udp"), "--no-browser")
        until(lambda: server.match()["tick"] > 100, server.err)
        self.browse(page, [])
        self.stop_and_verify(server)

    def test_the_demo(self) -> None:
        demo = self.start("demo", "--mode", "sandbox", "--units", "400", "--seconds", "2", *FOUR)
        self.ends(demo, 0)
