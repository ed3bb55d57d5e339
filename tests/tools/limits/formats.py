"""Calls of the program on made-up files. A File among the words is saved, and then named."""

import ctypes
import json
import struct
import zlib
from typing import NamedTuple, Union

from harness import ROOT


class File(NamedTuple):
    content: Union[str, bytes]
    size: int = 0  # zeros fill it up to this
    name: str = "input"
    beside: tuple = ()  # files that it refers to


def map_info(*file, **more):
    return ["map", "info", File(*file, **more), "--radius", "0.4"]


def serve(*flags):
    return ["serve", "--check-config", "--map-size", "48", "--units", "1", *flags]


def moving_ai(width, height=1):
    return f"type octile\nheight {height}\nwidth {width}\nmap\n" + ("." * width + "\n") * height


def scenario(field=moving_ai(8, 8), **keys):
    """A value that is text beginning with '[' stands as it is."""
    keys = {"map": "field", "ticks": 0, "unit_types": {"a": {}}, "units": [UNIT], **keys}
    text = ", ".join(
        f'"{key}": {value if isinstance(value, str) and value[0] == "[" else json.dumps(value)}'
        for key, value in keys.items()
    )
    return ["run", File("{" + text + "}", beside=(File(field, name="field"),)), "--threads", "1"]


UNIT = {"player": 1, "type": "a", "at": [1, 1]}


def repeated(value, count):
    return "[" + ",".join([json.dumps(value, separators=",:")] * count) + "]"


def rules(text=""):
    return ["rules", File(text + "\n[units.u]\nhealth = 1\n")]


def tmx(body="", width=8, *beside):
    head = f'<map orientation="orthogonal" width="{width}" height="8" tilewidth="1" tileheight="1">'
    return map_info(head + body + "</map>", beside=beside)


def tmx_objects(layer, one, count):
    return tmx(f'<objectgroup name="{layer}">{one * count}</objectgroup>')


FLOOR = "v 0 0 0\nv 0 0 4\nv 4 0 0\nf 1 2 3\n"


def png(width, height, *chunks):
    def chunk(kind, data):
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    header = (b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    chunks = chunks or [(b"IDAT", zlib.compress((b"\0" + b"\xff" * width) * height))]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*one) for one in (header, *chunks, (b"IEND", b"")))


def zlib_zeros(mebibytes):
    """A stream that never ends."""
    packer = zlib.compressobj(9)
    first, later = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return first + later * (mebibytes - 1)


def zstd(data=b"", zeros=0, says_size=True):
    """A frame of RFC 8878: `data` as it is, then runs of zeros."""
    block = 1 << 17
    size = struct.pack("<Q", len(data) + zeros) if says_size else b""
    frame = b"\x28\xb5\x2f\xfd" + (b"\xc0" if says_size else b"\0") + b"\x38" + size
    parts = [(len(data) << 3, data)] + [
        (min(block, zeros - done) << 3 | 2, b"\0") for done in range(0, zeros, block)
    ]
    return frame + b"".join(head.to_bytes(3, "little") + own for head, own in parts) + b"\1\0\0"


def native(frame):
    return b"\x89TMM\r\n\x1a\n\1\0\0\0" + frame


def native_terrain(width, height):
    return struct.pack("<4i", 1, 8 + width * height, width, height) + b"." * (width * height)


def replay_chunk(kind, unpacked_bytes, packed=b""):
    xxh64 = ctypes.CDLL("libxxhash.so.0").XXH64
    xxh64.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    xxh64.restype = ctypes.c_uint64
    checksum = xxh64(packed, len(packed), 0)
    header = b"TMCK" + struct.pack("<HHIIIIQ", kind, 1, 0, 1, len(packed), unpacked_bytes, checksum)
    return header + struct.pack("<Q", xxh64(header, len(header), 0)) + packed


def replay(chunks, after_start=False):
    golden = (ROOT / "tests/server/replays/sandbox-1-simulation-1.tmr").read_bytes()
    kept = 12 + (40 + struct.unpack_from("<I", golden, 28)[0] if after_start else 0)
    return ["replay", "verify", File(golden[:kept] + chunks)]
