"""The names that scripts and dashboards use are all still there."""

import json
import re
from typing import Any

from harness import request, until
from kept import KEPT, RECORDING, ReleaseCase, json_lines

# Its suites and their flags follow the work of the day.
UNPROMISED = "bench"
TUNING = ("--threads", "--path-budget", "--send-rate")
COMMANDS = KEPT / "expected" / "commands.json"


def shape_of(value: Any) -> Any:
    """The keys and types, without the values."""
    if isinstance(value, dict):
        return {key: shape_of(member) for key, member in value.items()}
    if isinstance(value, list):
        return {"list of": shape_of(value[0])} if value else {}
    return "number" if type(value) in (int, float) else type(value).__name__


class Names(ReleaseCase):
    def commands(self, *words: str) -> dict[str, Any]:
        """Each command with its flags, and each flag with its choices or its range."""
        text = self.tickmarch(*words, "--help")
        flags = {}
        for flag, value, about in re.findall(r"^  (--[\w-]+)(?: (\S+))?\s+(.*)", text, re.M):
            ends = re.search(r"\((-?[\d.]+) to ([\d.]+)", about)
            flags[flag] = value.split("|") if "|" in value else list(ends.groups()) if ends else []
            if not value:
                flags[flag] = None
        found = {" ".join(words): flags} if words else {}
        listed = text.partition("Subcommands:\n")[2].partition("\n\n")[0]
        for name in re.findall(r"^  (\w\S*)", listed, re.M):
            if name != UNPROMISED:
                found.update(self.commands(*words, name))
        return found

    def test_commands_take_their_flags_choices_and_ranges(self):
        now = self.commands()
        if RECORDING:
            lines = (f"{json.dumps(name)}: {json.dumps(flags)}" for name, flags in now.items())
            COMMANDS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        for command, flags in json.loads(COMMANDS.read_text()).items():
            # The first unknown flag is the one that is named, and nothing runs.
            words = [flag if takes is None else f"{flag}=1" for flag, takes in flags.items()]
            refusal = self.ends(self.start(*command.split(), *words, "--never"), 2)
            self.assertIn("unknown flag '--never'", refusal, command)
            for flag, then in flags.items():
                takes = now[command][flag]
                if then and then[0][-1].isdigit():
                    self.assertLessEqual(float(takes[0]), float(then[0]), (command, flag))
                    self.assertGreaterEqual(float(takes[1]), float(then[1]), (command, flag))
                elif then:
                    self.assertLessEqual(set(then), set(takes), (command, flag))

    def test_a_server_has_its_defaults(self):
        text = self.tickmarch("serve", "--help")
        defaults = re.findall(r"^  (--[\w-]+) .*[( ]default ([^()]*)\)$", text, re.M)
        self.assertIn(("--replay-dir", "replays"), defaults)
        kept = {flag: value for flag, value in defaults if flag not in TUNING}
        self.as_released("defaults", kept)

    def test_offline_commands_print_the_same_keys(self):
        path = ("path", "--map", "ford.tmx", "--from", "4,8", "--to", "27,8", "--json")
        self.as_released("printed", {
            "run": shape_of(json.loads(self.tickmarch("run", "sandbox.json"))),
            "run --bots": shape_of(json.loads(self.tickmarch(
                "run", "--bots", "2", "--map-size", "64", "--ticks", "20"))),
            "path": list(map(shape_of, json_lines(self.tickmarch(*path)))),
            "map info": shape_of(json.loads(self.tickmarch("map", "info", "ford.tmx", "--json"))),
        })

    def test_a_server_has_its_routes_metrics_and_admin_commands(self):
        server = self.serve("--log-format", "json")
        self.assertRegex(server.line_with("ready"), r"^ready udp=127.0.0.1:\d+ http=127.0.0.1:\d+")
        client = self.join(server)
        client.line_with('"state"')
        http = server.address("http")
        until(lambda: [match for match in server.status()["matches"] if match["clients"]])
        metrics = request(http, "/metrics")[1]
        admin_help = request(http, "/admin", "help")[1]
        routes = ("/healthz", "/readyz", "/metrics", "/status")
        self.as_released("server", {
            "routes": {route: request(http, route)[0] for route in routes},
            "admin without a token": request(http, "/admin", "stop")[0],
            "admin": dict.fromkeys(re.findall(r"^ *([a-z]+) ", admin_help, re.M), True),
            "metrics": dict(re.findall(r"^# TYPE (\S+) (\S+)", metrics, re.M)),
            "labels": dict.fromkeys(re.findall(r"^(\w+\{\w+)=", metrics, re.M), True),
            "/status": shape_of(server.status()),
            "log": shape_of(json.loads(server.err().split("\n")[0])),
        })
