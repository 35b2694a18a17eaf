"""Takes containers apart, and puts them together."""

import struct

Part = tuple[bytes, bytes]
HEADER = struct.Struct("<4s16sHHII")


def split(container: bytes) -> list[Part]:
    count = HEADER.unpack_from(container)[-1]
    parts = []
    for offset in struct.unpack_from(f"<{count}I", container, HEADER.size):
        name, size = struct.unpack_from("<4sI", container, offset)
        parts.append((name, container[offset + 8:][:size]))
    return parts


def join(parts: list[Part]) -> bytes:
    """An unsigned container."""
    start = HEADER.size + 4 * len(parts)
    offsets, body = b"", b""
    for name, data in parts:
        offsets += struct.pack("<I", start + len(body))
        body += struct.pack("<4sI", name, len(data)) + data
    return HEADER.pack(b"DXBC", b"", 1, 0, start + len(body), len(parts)) + offsets + body
