"""A client of the web port, written from docs/protocol.md. It reads messages, and no units."""

import importlib
import socket
import struct
import time
from typing import Any, Callable, Optional

import flatbuffers
import websocket
from harness import PATIENCE_S, Case, Process
from tickmarch.wire.Body import Body

READY, CHAT_TO_ALL = 0, 8
SURRENDER = 6
PLAYING, OVER = 3, 5


def table(name: str, /, **fields: Any) -> Any:
    made = getattr(importlib.import_module("tickmarch.wire." + name), name + "T")()
    for field, value in fields.items():
        assert hasattr(made, field), field
        setattr(made, field, value)
    return made


def encode(root: Any) -> bytes:
    builder = flatbuffers.Builder(64)
    builder.Finish(root.Pack(builder))
    return bytes(builder.Output())


def decode(name: str, data: bytes) -> Any:
    return table(name).InitFromBuf(bytearray(data), struct.unpack_from("<I", data)[0])


class Closed(Exception):
    def __init__(self, code: Optional[int]) -> None:
        super().__init__(f"the socket closed with {code}")
        self.code = code


class Browser:
    def __init__(self, url: str, **options: Any) -> None:
        self.socket = websocket.create_connection(url, PATIENCE_S, http_no_proxy=["*"], **options)
        self.messages: list[Any] = []
        self._sequence = self._fragments_sent = self._fragments_read = 0
        self._ack = self._ack_bits = 0
        self._stream = b""

    def open(self, version: int = 1, **request: Any) -> Optional[int]:
        """The close code if it is refused."""
        self.socket.send_binary(encode(table("SocketRequest", version=version, **request)))
        try:
            assert decode("SocketGrant", self.receive()).timeoutMs >= 1000
        except Closed as closed:
            return closed.code
        return None

    def join(self, name: str = "", spectate: bool = False, **request: Any) -> Any:
        """The Welcome, or the Goodbye."""
        assert (code := self.open(**request)) is None, code
        self.send("Hello", version=1, name=name, spectate=spectate)
        while not self.messages:
            self.step()
        return self.messages[0]

    def receive(self) -> bytes:
        try:
            kind, data = self.socket.recv_data()
        except (websocket.WebSocketConnectionClosedException, ConnectionError):
            raise Closed(None) from None
        if kind == websocket.ABNF.OPCODE_CLOSE:
            raise Closed(struct.unpack_from(">H", data)[0])
        return bytes(data)

    def close_code(self) -> Optional[int]:
        """Reads until the server closes the socket."""
        try:
            self.read_until(lambda: False)
        except Closed as closed:
            return closed.code
        return None

    def send(self, kind: str, /, **fields: Any) -> None:
        body = encode(table("Message", bodyType=getattr(Body, kind), body=table(kind, **fields)))
        # The prefix counts in the alignment, so the buffer moves up by four more bytes.
        root = struct.pack("<I", struct.unpack_from("<I", body)[0] + 4)
        data = struct.pack("<I", len(body) + 4) + root + bytes(4) + body[4:]
        self._send_packet([table("Fragment", index=self._fragments_sent, bytes=list(data))])
        self._fragments_sent += 1

    def _send_packet(self, fragments: Optional[list[Any]] = None) -> None:
        acks = table("Acks", sequence=self._sequence, ack=self._ack, ackBits=self._ack_bits)
        self.socket.send_binary(encode(table("Packet", acks=acks, fragments=fragments)))
        self._sequence += 1

    def step(self) -> None:
        """Reads a packet, and acknowledges it."""
        packet = decode("Packet", self.receive())
        self._ack_bits = (self._ack_bits << packet.acks.sequence - self._ack | 1) & 0xFFFFFFFF
        self._ack = packet.acks.sequence
        for fragment in packet.fragments or []:
            assert fragment.index <= self._fragments_read, "a fragment was lost"
            if fragment.index == self._fragments_read:
                self._stream += bytes(fragment.bytes)
                self._fragments_read += 1
        while len(self._stream) >= (end := 4 + int.from_bytes(self._stream[:4], "little")):
            self.messages.append(decode("Message", self._stream[4:end]).body)
            self._stream = self._stream[end:]
        try:
            self._send_packet()
        except (websocket.WebSocketConnectionClosedException, OSError):
            pass  # the next read says why

    def read_until(self, look: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + PATIENCE_S
        while not (seen := look()):
            assert time.monotonic() < deadline, "waited in vain"
            self.step()
        return seen

    def next(self, kind: str, fits: Callable[[Any], bool] = bool) -> Any:
        """The first such message, which may have come already."""
        return self.read_until(lambda: next(
            (one for one in self.messages if type(one).__name__ == kind + "T" and fits(one)), None))


class WebCase(Case):
    def host(self, *flags: str) -> Process:
        """A test reads one browser at a time, so the others must not time out meanwhile."""
        return self.serve(*flags, TICKMARCH_WEB="127.0.0.1:0", TICKMARCH_TIMEOUT="60")

    def connect(self, url: str, **options: Any) -> Browser:
        browser = Browser(url, **options)
        self.addCleanup(browser.socket.shutdown)
        return browser

    def browser(self, server: Process, **options: Any) -> Browser:
        return self.connect(f"ws://{server.address('web')}/socket", **options)

    def line(self, address: str, source: str = "127.0.0.1") -> socket.socket:
        host, port = address.split(":")
        line = socket.create_connection((host, int(port)), PATIENCE_S, (source, 0))
        self.addCleanup(line.close)
        return line

    def status_of_upgrade(self, server: Process, **options: Any) -> int:
        try:
            self.browser(server, **options)
        except websocket.WebSocketBadStatusException as refusal:
            return int(refusal.status_code)
        return 101
