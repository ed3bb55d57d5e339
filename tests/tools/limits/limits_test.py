"""Gives the program input past each limit of docs/limits.md, with 1 GB of address space."""

import base64
import json
import os
import resource
import subprocess
import sys

from formats import (
    File, map_info, moving_ai, native, png, replay, replay_chunk, rules, scenario, serve, tmx,
    zlib_zeros, zstd,
)
from harness import PROGRAM, Case, request
from page import DECLARED, numbers_in_source, read_rows
from probes import COSTLY, FILE_PROBES, LINE_PROBES, WORKS

ROWS = read_rows()


def cap_memory():
    # A sanitizer reserves terabytes.
    if not os.environ.get("TICKMARCH_SANITIZE"):
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


def limit_of(what):
    return int(ROWS[what].numbers[0])


class Capped(Case):
    def save(self, file):
        for other in file.beside:
            self.save(other)
        path = self.folder / file.name
        path.unlink(missing_ok=True)
        with path.open("wb") as out:
            out.write(file.content.encode() if isinstance(file.content, str) else file.content)
            out.truncate(max(file.size, out.tell()))
        return file.name

    def call(self, words, label=""):
        """The exit status, and stderr."""
        words = [self.save(word) if isinstance(word, File) else word for word in words]
        with subprocess.Popen(
            [PROGRAM, *words], cwd=self.folder, env={}, preexec_fn=cap_memory, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
        ) as child:
            errors = child.stderr.read()
            _, status, used = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if label and os.environ.get("LIMITS_TIMES"):
            seconds = used.ru_utime + used.ru_stime
            print(f"{seconds:6.2f} s {used.ru_maxrss >> 10:5} MB  {label}", file=sys.stderr)
        return child.returncode, errors

    def refuses(self, words, message):
        status, errors = self.call(words, message)
        self.assertEqual(status, 1, errors)
        self.assertIn(message, errors)


class Page(Capped):
    def test_every_row_is_checked(self):
        probed = {probe[0] for probe in FILE_PROBES + LINE_PROBES}
        probed |= {"An admin command", "A player's name"}
        self.assertEqual(probed | set(DECLARED), set(ROWS))

    def test_rows_equal_the_source(self):
        for what, place in DECLARED.items():
            with self.subTest(what):
                folder, *names = place.split()
                numbers = [n for name in names for n in numbers_in_source(folder, name)]
                self.assertEqual(ROWS[what].numbers, numbers)

    def test_files_and_flags(self):
        unseen = {(what, words) for what, _, _ in FILE_PROBES for words in ROWS[what].quoted}
        for number, (what, at_limit, make) in enumerate(FILE_PROBES):
            with self.subTest(what, probe=number):
                status, errors = self.call(make(limit_of(what) + 1), what)
                seen = {(what, words) for words in ROWS[what].quoted if words in errors}
                self.assertTrue(seen, errors)
                unseen -= seen
                self.assertIn(status, (0,) if "an order of" in errors else (1, 2), errors)
                if at_limit == COSTLY:
                    continue
                status, errors = self.call(make(limit_of(what)))
                self.assertIn(status, (0,) if at_limit == WORKS else (0, 1), errors)
                self.assertFalse([words for words in ROWS[what].quoted if words in errors], errors)
        self.assertFalse(unseen)


class Live(Capped):
    def setUp(self):
        super().setUp()
        units = [{"player": player, "type": "base", "at": [8 * player, 8]} for player in (1, 2)]
        self.write("field", moving_ai(32, 32))
        plan = {"map": "field", "ticks": 100_000, "mode": "skirmish", "units": units}
        self.server = self.start_capped(
            "serve", "--scenario", self.write("plan", json.dumps(plan)), "--threads", "1",
            "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--countdown", "0",
        )

    def start_capped(self, *words):
        cap = "" if os.environ.get("TICKMARCH_SANITIZE") else f"ulimit -v {10**9 >> 10} && "
        return self.spawn(["sh", "-c", cap + 'exec "$@"', "sh", PROGRAM, *words])

    def client(self, *flags):
        return self.start_capped("client", self.server.address("udp"), "--every", "0", *flags)

    def test_lines(self):
        client = self.client()
        for number, (what, make) in enumerate(LINE_PROBES):
            with self.subTest(what):
                (words,) = ROWS[what].quoted
                before = client.out().count(words)
                client.send(make(limit_of(what)))
                client.send(make(limit_of(what) + 1))
                self.assertIn(words, client.line_with(f'"rejected", "order": {2 * number + 1},'))
                self.assertEqual(client.out().count(words), before + 1)

    def test_a_line_is_refused_before_its_end_and_the_next_is_read(self):
        client = self.client()
        for _ in range(3):
            client.child.stdin.write(b"x" * limit_of("A line on the stdin of `client`"))
        self.assertIn("longer than the limit", client.line_with('"rejected", "order": 0,'))
        client.send('x\r\n{"order": "none"}')
        self.assertIn("cannot be 'none'", client.line_with('"rejected", "order": 1,'))

    def test_a_name(self):
        most = limit_of("A player's name")
        refused = self.ends(self.client("--name", "n" * (most + 1)), 1)
        self.assertIn(ROWS["A player's name"].quoted[0], refused)
        client = self.client("--name", "n" * most)
        client.send('{"request": "chat", "text": "hello"}')
        self.assertEqual(json.loads(client.line_with('"hello"'))["name"], "n" * most)

    def test_an_admin_command(self):
        most, address = limit_of("An admin command"), self.server.address("http")
        self.assertEqual(request(address, "/admin", "help".ljust(most))[0], 200)
        status, answer = request(address, "/admin", "help".ljust(most + 1))
        self.assertEqual(status, 413)
        self.assertIn(ROWS["An admin command"].quoted[0], answer)


class FarPast(Capped):
    def test_a_file_without_an_end(self):
        endless = "/dev/zero"
        for words in (
            ["run", endless], ["map", "info", endless], ["rules", endless],
            ["path", "--map", File(moving_ai(1)), "--scen", endless],
            ["client", "--token-file", endless],
            *(serve(flag, endless) for flag in ("--config", "--ban-file", "--password-file")),
        ):
            with self.subTest(words):
                self.refuses(words, "larger than the limit")
        self.refuses(["replay", "verify", endless], "is not a plain file")

    def test_a_map_cannot_make_the_server_wait_on_a_pipe(self):
        os.mkfifo(self.folder / "pipe")
        uses = '<objectgroup><object template="pipe"/></objectgroup>'
        self.refuses(tmx(uses), "'pipe' is not a plain file")

    def test_nesting(self):
        deep = 100_000
        self.refuses(["run", File("[" * deep)], "nested more than")
        self.refuses(map_info('{"a":' * deep), "nested more than")
        self.refuses(tmx("<a>" * deep + "</a>" * deep), "nested more than")
        self.refuses(rules("a = " + "[" * deep), "nested value depth")
        self.refuses(serve("--config", File("a = " + "{a = " * deep)), "nested value depth")
        self.refuses(rules("[" + "a." * deep + "a]"), "dots in one line")

    def test_bombs(self):
        for name, packed in (("zlib", zlib_zeros(2048)), ("zstd", zstd(zeros=1 << 31))):
            data = f'encoding="base64" compression="{name}">{base64.b64encode(packed).decode()}'
            layer = f'<layer width="8" height="8"><data {data}</data></layer>'
            self.refuses(tmx(layer), "does not unpack to 64 tiles")
        self.refuses(map_info(native(zstd(zeros=1 << 31, says_size=False))), "damaged")
        self.refuses(replay(replay_chunk(1, 8, zstd(zeros=1 << 31))), "its size is wrong")
        comment = (b"zTXt", b"Comment\0\0" + zlib_zeros(2048))
        self.refuses(map_info(png(1, 1, comment, (b"IDAT", b""))), "cannot read the PNG")
        self.refuses(map_info(png(1, 1, (b"IDAT", zlib_zeros(2048)))), "far more data than pixels")

    def test_huge_sizes_in_tiny_files(self):
        most = (1 << 31) - 1
        self.refuses(map_info(png(999_999, 999_999, (b"IDAT", b""))), "more than 4096 pixels")
        self.refuses(map_info(f"type octile\nheight {most}\n"), "from 1 to 4096")
        self.refuses(map_info(moving_ai(1).replace("1", "4096")), "the row has 1 cells")
        chunks = "".join(f'<chunk x="{x}" width="1" height="1">1</chunk>' for x in (0, 1 << 23))
        self.refuses(tmx(f'<layer><data encoding="csv">{chunks}</data></layer>'), "span more than")
        self.refuses(replay(replay_chunk(1, 2 * most)), "larger than the limit")

    def test_white_space_before_a_mistake(self):
        self.refuses(["run", File("[" + "\n" * (100 << 20) + "!")], "no number or text begins")

    def test_an_ordinary_large_file_is_not_refused(self):
        units = json.dumps([{"player": 1, "type": 'a"\\', "at": [1, 1]}] * 20_000, indent=4)
        self.assertEqual(self.call(scenario(units=units, unit_types={'a"\\': {}})), (0, ""))
