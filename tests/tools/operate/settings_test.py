"""What comes from the declared settings: the reference, completions and the config switches."""

import os
import socket

from harness import KEY, PROGRAM, ROOT, Case


class Reference(Case):
    def test_docs_are_current(self) -> None:
        printed = self.ends(self.start("manual", "--format", "markdown"), 0)
        self.assertIn("| `--timeout`<br>`TICKMARCH_TIMEOUT`<br>`timeout` | 1 to 600 |", printed)
        self.assertTrue(printed == (ROOT / "docs/settings.md").read_text(), "run: tools/dev docs")

    def test_bash_completes_commands_flags_and_choices(self) -> None:
        script = """source <("$0" completions bash)
            COMP_WORDS=(tickmarch "$@") COMP_CWORD=$#; _tickmarch; echo -n "${COMPREPLY[*]}" """
        for typed, offered in {
            "ser": "serve",
            "replay ve": "verify",
            "serve --log-": "--log-level --log-format",
            "serve --log-format ": "text json",
            "serve --threads ": "",
            "admin --http here dr": "drain",
        }.items():
            bash = self.spawn(["bash", "-c", script, PROGRAM, *typed.split(" ")])
            self.assertEqual(self.ends(bash, 0), offered, typed)


class Config(Case):
    def test_printed_settings_name_their_source_and_read_back(self) -> None:
        self.write("secret", "open sesame")
        config = self.write("a.toml", "timeout = 9\ngrace = 9\npassword_file = 'secret'\n")
        flags = ["--config", config, "--replay-dir", 'é "x"\\', "--public-address", "a:1"]
        first = self.start("serve", "--print-config", *flags, TICKMARCH_GRACE="07")
        printed = self.ends(first, 0)
        for line in (
            "timeout = 9  # from a.toml:1: timeout",
            "grace = 7  # from TICKMARCH_GRACE",
            'public_address = ["a:1"]  # from --public-address',
            f'replay_dir = "{self.folder}/é \\"x\\"\\\\"  # from --replay-dir',
            '# log_format = "text"',
        ):
            self.assertIn(line, printed.split("\n"))
        self.assertNotIn("sesame", printed)

        second = self.start("serve", "--print-config", "--config", self.write("b.toml", printed))
        first_lines, second_lines = (
            [line.split("  # from")[0] for line in text.split("\n")]
            for text in (printed, self.ends(second, 0))
        )
        self.assertEqual(first_lines, second_lines)

    def test_a_check_opens_no_port_and_makes_no_token(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            http = f"127.0.0.1:{taken.getsockname()[1]}"
            check = self.serve("--check-config", "--http", http, "--admin-token-file", "token")
            self.assertIn("usable", self.ends(check, 0))
        self.assertNotIn("token", os.listdir(self.folder))

    def test_a_check_refuses_what_starting_would(self) -> None:
        junk = self.write("junk", "hunter2")
        for flag, value, why in (
            ("--map", "lost.map", "lost.map"),
            ("--listen", "127.0.0.1:99999", "--listen"),
            ("--public-address", "0.0.0.0:5", "one that players can reach"),
            ("--ban-file", "lost/bans", "its folder does not exist"),
            ("--ban-file", self.write("bans", "\neveryone"), "bans:2: expected"),
            ("--key-file", junk, "junk: "),
            ("--admin-token-file", junk, "at least 16"),
        ):
            printed = self.ends(self.serve("--check-config", flag, value), 1)
            self.assertIn(why, printed)
            self.assertNotIn("hunter2", printed)

    def test_a_secret_named_by_mistake_is_not_printed(self) -> None:
        for secret in (KEY, "31415926535897932384626433832abc"):
            for flag, name in (
                ("--map", "key"), ("--map", "key.obj"), ("--ban-file", "key"), ("--rules", "key"),
                ("--scenario", "key"), ("--config", "key"),
            ):
                file = self.write(name, secret + "\n")
                words = ["serve", "--check-config", flag, file]
                check = self.start(*words, *(["--mode", "skirmish"] if flag == "--rules" else []))
                printed = self.ends(check, 1)
                self.assertIn(file + ":", printed)
                self.keeps_secret(secret, printed)
