"""The metrics, the alerts and the dashboard, against promtool and a real Prometheus."""

import json
import re
import socket
from typing import Any
from urllib.parse import urlencode

from harness import ROOT, Case, request, until

DEPLOY = ROOT / "tools/deploy"


class Monitoring(Case):
    def test_alerts_fire_when_they_should(self) -> None:
        cases = ROOT / "tests/tools/operate/alerts_test.yml"
        self.ends(self.spawn(["promtool", "test", "rules", str(cases)]), 0)

    def test_prometheus_answers_every_panel_and_alert(self) -> None:
        server = self.serve()
        client = self.join(server)
        client.send('{"order": "stop", "units": [0]}\n{"order": "stop", "units": [9999]}')
        client.line_with('"rejected"')
        promtool = self.spawn(["promtool", "check", "metrics"])
        promtool.send(request(server.address("http"), "/metrics")[1])
        self.assertEqual(self.ends(promtool, 0), "")

        self.start_prometheus(server.address("http"))
        until(lambda: self.query("rate(tickmarch_tick_duration_seconds_count[1m]) > 0"))
        for name, value in {
            "units": 8, "players": 1, "orders_accepted_total": 1, "orders_rejected_total": 1,
            'matches{phase="playing"}': 1, "replay_faults_total": 0,
        }.items():
            until(lambda: self.query(f"tickmarch_{name} == {value}"), lambda: name)

        panels = json.loads((DEPLOY / "dashboard.json").read_text())["panels"]
        expressions = [target["expr"] for panel in panels for target in panel["targets"]]
        self.assertGreater(len(expressions), 20)
        for expression in expressions:
            filled = expression.replace("$instance", ".+").replace("$__rate_interval", "1m")
            values = [series["value"][1] for series in self.query(filled)]
            self.assertTrue(values and "NaN" not in values, expression)

        rules = self.api("rules")["groups"][0]["rules"]
        self.assertGreater(len(rules), 5)
        for rule in rules:
            names = re.findall(r"tickmarch_\w+|up\{.*?\}", rule["query"])
            self.assertTrue(names and all(map(self.query, names)), rule["name"])

    def start_prometheus(self, target: str) -> None:
        config = (DEPLOY / "prometheus.yml").read_text().replace("15s", "500ms")
        self.write("prometheus.yml", config.replace("127.0.0.1:24681", target))
        self.assertIn("127.0.0.1:24681", config)
        self.write("alerts.yml", (DEPLOY / "alerts.yml").read_text())
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.prometheus = f"127.0.0.1:{free.getsockname()[1]}"
        process = self.spawn([
            "prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data",
            "--web.listen-address=" + self.prometheus,
        ])
        until(lambda: "Server is ready" in process.err(), process.err)

    def api(self, path: str) -> Any:
        status, body = request(self.prometheus, "/api/v1/" + path)
        self.assertEqual(status, 200, body)
        return json.loads(body)["data"]

    def query(self, expression: str) -> Any:
        return self.api("query?" + urlencode({"query": expression}))["result"]
