"""HTTPS from a certificate, and from the nginx configuration in docs/operations.md."""

import re
import socket
import ssl
import subprocess
from http.client import HTTPSConnection

from browser import Browser, WebCase
from harness import ROOT, request, until

NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
       uwsgi_temp_path uwsgi; scgi_temp_path scgi; %s }"""


class Tls(WebCase):
    def setUp(self) -> None:
        super().setUp()
        self.make_certificate("site")
        self.trust = ssl.create_default_context(cafile=self.folder / "site.crt")
        self.secret = ("--password-file", self.write("password", "open sesame"))

    def make_certificate(self, name: str) -> None:
        subprocess.run(
            f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
            f"-addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.crt".split(),
            cwd=self.folder, check=True, capture_output=True)

    def get(self, address: str, path: str) -> str:
        connection = HTTPSConnection(address, context=self.trust)
        self.addCleanup(connection.close)
        connection.request("GET", path)
        return connection.getresponse().read().decode()

    def secure_browser(self, address: str, source: str = "127.0.0.1") -> Browser:
        line = self.trust.wrap_socket(self.line(address, source), server_hostname="127.0.0.1")
        return self.connect(f"wss://{address}/socket", socket=line, origin="https://" + address,
                            header={"X-Forwarded-For": "192.0.2.9"})

    def test_it_serves_https_itself(self) -> None:
        server = self.host(*self.secret, "--web-cert", "site.crt", "--web-key", "site.key")
        web = server.address("web")
        self.assertIn("<html", self.get(web, "/"))
        self.assertIn('"access": "password"', self.get(web, "/matches"))
        browser = self.secure_browser(web)
        self.assertEqual(browser.join(password="open sesame").player, 1)
        browser.next("Synced")
        self.assertEqual(self.secure_browser(web).open(), 4007)
        with self.assertRaises(ConnectionError):
            request(web, "/")
        self.stop_and_verify(server)

    def test_behind_nginx(self) -> None:
        server = self.host(*self.secret, "--web-proxy", "127.0.0.1",
                           "--ban-file", self.write("bans", "127.0.0.3\n"))
        with socket.create_server(("127.0.0.1", 0)) as free:
            front = f"127.0.0.1:{free.getsockname()[1]}"
        site = re.findall("```nginx\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.S)[0]
        for documented, here in {"443": front, "127.0.0.1:8080": server.address("web"),
                                 "/etc/tickmarch/": ""}.items():
            site = site.replace(documented, here)
        nginx = self.spawn(["/usr/sbin/nginx", "-p", str(self.folder), "-e", "stderr",
                            "-c", self.write("nginx.conf", NGINX % site)])
        until((self.folder / "nginx.pid").exists, nginx.err)

        self.assertIn("<html", self.get(front, "/"))
        browser = self.secure_browser(front, "127.0.0.2")
        self.assertEqual(browser.join(password="open sesame").player, 1)
        browser.next("Synced")
        until(lambda: "joined address=127.0.0.2:" in server.err(), server.err)
        banned = self.secure_browser(front, "127.0.0.3")
        self.assertEqual(banned.join(password="open sesame").cause, 8)
        browser.socket.close(4001)
        until(lambda: "left (quit)" in server.err(), server.err)

    def test_no_password_is_asked_for_in_the_clear(self) -> None:
        refused = self.serve(*self.secret, "--web", ":0", "--check-config")
        self.assertIn("in the clear", self.ends(refused, 1))
        server = self.host(*self.secret, "--web-proxy", "127.0.0.1")
        for protocol, status in (("http", 403), ("https, http", 403), ("https", 101)):
            header = {"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": protocol}
            self.assertEqual(
                self.status_of_upgrade(server, header=header, suppress_origin=True), status)
        self.assertEqual(request(server.address("web"), "/", X_Forwarded_For="192.0.2.7")[0], 403)

    def test_a_wrong_certificate_or_key_is_named(self) -> None:
        self.make_certificate("other")
        for certificate, key, message in [
            ("gone.crt", "site.key", "gone.crt: No such file"),
            ("site.key", "site.key", "site.key: this is not a usable certificate"),
            ("site.crt", "site.crt", "site.crt: this is not a private key"),
            ("site.crt", "other.key", "other.key: this is not the key of site.crt"),
        ]:
            server = self.host("--web-cert", certificate, "--web-key", key, "--check-config")
            self.assertIn(message, self.ends(server, 1))
