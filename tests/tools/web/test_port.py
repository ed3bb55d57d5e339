"""What the web port refuses, and its bounds."""

import os
import socket

from browser import WebCase
from harness import request, until


def read_all(line: socket.socket) -> bytes:
    answer = b""
    try:
        while part := line.recv(65536):
            answer += part
    except ConnectionResetError:
        pass
    return answer


class Port(WebCase):
    def test_it_serves_the_page_and_no_admin_route(self) -> None:
        server = self.host("--admin-token-file", self.write("token", "t" * 20))
        web = server.address("web")
        self.assertIn("<html", request(web, "/?match=friday")[1])
        for path in ("/status", "/metrics", "/healthz", "/admin", "/../token", "/token"):
            self.assertEqual(request(web, path)[0], 404, path)
        for path in ("/admin", "/api/quit", "/api/sync"):
            status, _ = request(web, path, "stop", Origin="http://" + web,
                                Content_Type="application/json", Authorization="Bearer " + "t" * 20)
            self.assertEqual(status, 404, path)
        until(lambda: "tickmarch_web_requests_total 10\n"
              in request(server.address("http"), "/metrics")[1])

    def test_only_its_own_origin_and_those_named_may_connect(self) -> None:
        server = self.host("--web-origin", "HTTPS://Game.example:443/")
        web = server.address("web")
        for origin, status in {"http://" + web: 101, "https://game.example": 101, "null": 403,
                               "http://game.example": 403, f"http://{web}.example": 403}.items():
            self.assertEqual(self.status_of_upgrade(server, origin=origin), status, origin)
        rebound = {"host": "other.example", "origin": "http://other.example"}
        self.assertEqual(self.status_of_upgrade(server, **rebound), 403)
        line = self.line(web)
        line.sendall(f"GET /matches HTTP/1.0\r\nHost: {web}\r\nOrigin: https://game.example\r\n\r\n"
                     .encode())
        self.assertIn(b"Access-Control-Allow-Origin: https://game.example\r\n", read_all(line))

    def test_requests_that_are_too_large_or_malformed_are_refused(self) -> None:
        web = self.host().address("web")
        own = {"Origin": "http://" + web, "Content_Type": "application/json"}
        self.assertEqual(request(web, "/api/x", " " * 4096, **own)[0], 404)
        self.assertEqual(request(web, "/api/x", " " * 4097, **own)[0], 413)
        self.assertEqual(request(web, "/", Cookie="c" * 15000)[0], 200)
        self.assertEqual(request(web, "/", Cookie="c" * 17000)[0], 431)
        self.assertEqual(request(web, "/socket")[0], 426)
        line = self.line(web)
        line.sendall(b"\x16\x03\x01 not HTTP\r\n\r\n")
        self.assertIn(b" 400 ", read_all(line))

    def test_messages_that_break_the_protocol_end_only_their_socket(self) -> None:
        server = self.host()
        player = self.browser(server)
        player.join()
        text, junk, large, flood = (self.browser(server) for _ in range(4))
        text.socket.send("hello")
        junk.socket.send_binary(b"\xff" * 40)
        large.socket.send_binary(bytes(4097))
        self.assertEqual([one.close_code() for one in (text, junk, large)], [4017, 4017, 1009])
        flood.join()
        flood.socket.sock.sendall(b"\x82\x80\0\0\0\0" * 10000)
        self.assertIsNone(flood.close_code())
        player.next("Synced")

    def test_silent_connections_are_closed(self) -> None:
        server = self.host()
        silent, slow = self.line(server.address("web")), self.line(server.address("web"))
        slow.sendall(b"GET / HTTP/1.1\r\nHost: loc")
        self.assertIsNone(self.browser(server).close_code())
        self.assertEqual([read_all(silent), read_all(slow)], [b"", b""])

    def test_idle_connections_make_way_and_add_no_thread(self) -> None:
        server = self.host("--web-connections", "16")
        player = self.browser(server)
        player.join()
        threads = len(os.listdir(f"/proc/{server.child.pid}/task"))
        for _ in range(100):
            self.line(server.address("web"))
        self.assertEqual(self.browser(server).join().player, 2)
        player.next("Synced")
        self.assertEqual(len(os.listdir(f"/proc/{server.child.pid}/task")), threads)
        until(lambda: "tickmarch_web_connections 16\n"
              in request(server.address("http"), "/metrics")[1])
        self.assertEqual([client["connected"] for client in server.match()["clients"]], [True] * 2)

    def test_one_address_behind_a_proxy_is_limited_alone(self) -> None:
        server = self.host("--web-proxy", "127.0.0.1", "--per-address", "1")
        web, one = server.address("web"), {"X-Forwarded-For": "192.0.2.7"}
        self.assertEqual(self.browser(server, header=one).join().player, 1)
        self.assertEqual(self.browser(server, header=one).join().cause, 6)
        self.assertIn(429, [self.status_of_upgrade(server, header=one) for _ in range(10)])
        line = self.line(web)
        line.sendall(b"HEAD / HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: 192.0.2.7\r\n\r\n" * 1000)
        self.assertIn(b" 429 ", read_all(line))
        self.assertEqual(request(web, "/", X_Forwarded_For="192.0.2.8")[0], 200)

    def test_wrong_flags_are_named(self) -> None:
        taken = self.host().address("web")
        for flags, code, message in [
            (("--web", taken), 1, f"cannot serve the page on {taken}: Address already in use"),
            (("--web-proxy", "127.0.0.1"), 2, "--web-proxy needs --web"),
            (("--web", taken, "--web-cert", "a"), 2, "--web-cert and --web-key need each other"),
            (("--web", taken, "--web-proxy", "nginx"), 1, "--web-proxy: expected an IP address"),
            (("--web", taken, "--web-origin", "example.org"), 1, "a scheme and a host"),
        ]:
            self.assertIn(message, self.ends(self.serve(*flags), code))
