"""Recorded datagrams, and as much of docs/protocol.md as it takes to play them to a live peer.

A peer's cookie, challenge and granted keys are new each time, so a datagram that answers one is
opened and sealed again. Every other byte is as it was recorded.
"""

import base64
import ctypes
import ctypes.util
import socket
from pathlib import Path
from typing import Any, NamedTuple

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
NETCODE, PROTOCOL_ID = b"NETCODE 1.02\0", b"TKMARCH1"
COOKIE_REQUEST, COOKIE_REPLY, AUTH_REQUEST, GRANT, QUERY, PAGE = (
    bytes([0x0F, step]) for step in (1, 2, 3, 4, 6, 7)
)
REQUEST, CHALLENGE, RESPONSE, KEEP_ALIVE, PAYLOAD, DISCONNECT = 0, 2, 3, 4, 5, 6
MAC_BYTES = 16
AUTH_HEAD_BYTES = 50


class Datagram(NamedTuple):
    ms: int
    sender: str  # "client" or "server"
    data: bytes


class Keys(NamedTuple):
    to_server: bytes
    to_client: bytes


def kind_of(data: bytes) -> Any:
    """A step of the handshake, or a type of packet."""
    return data[:2] if data[0] == 0x0F else data[0] & 0x0F


class Tape:
    def __init__(self, file: Path) -> None:
        rows = (line.split() for line in file.read_text().splitlines())
        self.datagrams = [Datagram(int(ms), who, base64.b64decode(data)) for ms, who, data in rows]

    def all(self, sender: str, kind: Any) -> list[Datagram]:
        return [one for one in self.datagrams if (one.sender, kind_of(one.data)) == (sender, kind)]

    def first(self, sender: str, kind: Any) -> bytes:
        return self.all(sender, kind)[0].data


def sodium(function: str, size: int, *arguments: Any) -> bytes:
    """What the function writes to its first argument. Numbers are passed in 64 bits."""
    out = ctypes.create_string_buffer(size)
    wide = (ctypes.c_uint64(value) if isinstance(value, int) else value for value in arguments)
    assert getattr(SODIUM, function)(out, *wide) == 0, f"{function} failed"
    return out.raw


def cipher(nonce: bytes) -> str:
    return f"crypto_aead_{'x' if len(nonce) == 24 else ''}chacha20poly1305_ietf"


def seal(plain: bytes, associated: bytes, nonce: bytes, key: bytes) -> bytes:
    return sodium(cipher(nonce) + "_encrypt", len(plain) + MAC_BYTES, None, plain, len(plain),
                  associated, len(associated), None, nonce, key)


def unseal(sealed: bytes, associated: bytes, nonce: bytes, key: bytes) -> bytes:
    return sodium(cipher(nonce) + "_decrypt", len(sealed) - MAC_BYTES, None, None, sealed,
                  len(sealed), associated, len(associated), nonce, key)


def keyed_hash(message: bytes, key: bytes) -> bytes:
    return sodium("crypto_generichash", 32, 32, message, len(message), key, len(key))


def exchange_keys(private_key: bytes, ask: bytes) -> Keys:
    seed = keyed_hash(b"tickmarch key exchange", private_key)
    secret, to_client = ctypes.create_string_buffer(32), ctypes.create_string_buffer(32)
    public = sodium("crypto_kx_seed_keypair", 32, secret, seed)
    client = ask[18:AUTH_HEAD_BYTES]
    to_server = sodium("crypto_kx_server_session_keys", 32, to_client, public, secret, client)
    return Keys(to_server, to_client.raw)


def box(head: bytes, plain: bytes, key: bytes) -> bytes:
    return head + bytes(24) + seal(plain, head, bytes(24), key)


def unbox(data: bytes, head_bytes: int, key: bytes) -> bytes:
    head, rest = data[:head_bytes], data[head_bytes:]
    return unseal(rest[24:], head, rest[:24], key)


def packet_parts(data: bytes) -> tuple[bytes, bytes, bytes]:
    """Its head, the associated data and the nonce."""
    head = data[: 1 + (data[0] >> 4)]
    return head, NETCODE + PROTOCOL_ID + head[:1], bytes(4) + head[1:].ljust(8, b"\0")


def open_packet(data: bytes, key: bytes) -> bytes:
    head, associated, nonce = packet_parts(data)
    return unseal(data[len(head):], associated, nonce, key)


def refill_packet(data: bytes, plain: bytes, key: bytes) -> bytes:
    head, associated, nonce = packet_parts(data)
    return head + seal(plain, associated, nonce, key)


class Line:
    """A loopback socket that talks to one peer: the one given, or the first to write."""

    def __init__(self, peer: str = "") -> None:
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(60)
        self.address = "%s:%d" % self.socket.getsockname()
        self.peer = ("127.0.0.1", int(peer.partition(":")[2])) if peer else None

    def send(self, data: bytes) -> None:
        assert self.peer
        self.socket.sendto(data, self.peer)

    def receive(self) -> bytes:
        data, self.peer = self.socket.recvfrom(2048)
        return data

    def await_one(self, kind: Any) -> bytes:
        for _ in range(600):
            if kind_of(data := self.receive()) == kind:
                return data
        raise AssertionError(f"no datagram of kind {kind!r} came")
