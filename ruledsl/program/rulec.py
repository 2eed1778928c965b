"""The `.rulec` file.

A header, the compressed sources and the program, then a SHA-256 of all three. The header and the
sources keep their layout in every release. The program's may change: a release that meets another
`PROGRAM_FORMAT` compiles the sources again.
"""

import hashlib
import struct
import zlib
from typing import NamedTuple

import msgspec

from ruledsl.errors import LoadError
from ruledsl.limits import Limits, as_limits
from ruledsl.program.program import Program

MAGIC = b"\x89RULEC\r\n"
PROGRAM_FORMAT = 6
_HEADER = struct.Struct("<8sIQQ")  # magic, program format, size of the sources, size of the program
_CHECKSUM_SIZE = 32


class Sources(msgspec.Struct):
    """Everything that the compiler read, by name relative to the main file."""

    main: str
    files: dict[str, bytes]
    limits: dict[str, int | float]  # those that were not the defaults
    release: str

    def own_limits(self) -> Limits:
        """Those under which it was compiled, apart from any that this release does not have."""
        return as_limits({name: value for name, value in self.limits.items() if name in Limits.__struct_fields__})


class Sections(NamedTuple):
    program_format: int
    sources: bytes
    program: memoryview


def pack_sources(sources: Sources) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(sources), level=3)


def unpack_sources(packed: bytes, name: str, most_bytes: int) -> Sources:
    try:
        return msgspec.msgpack.decode(zlib.decompressobj().decompress(packed, most_bytes), type=Sources)
    except (zlib.error, ValueError, RecursionError) as error:
        raise damaged(name, f"its sources cannot be read ({error})") from None


def write(program: Program, packed_sources: bytes) -> bytes:
    encoded = msgspec.msgpack.encode(program)
    body = _HEADER.pack(MAGIC, PROGRAM_FORMAT, len(packed_sources), len(encoded)) + packed_sources + encoded
    return body + hashlib.sha256(body).digest()


def split(data: bytes | memoryview, name: str) -> Sections:
    """Check that the file is whole and unaltered, and find its parts."""
    if not data:
        raise damaged(name, "it is empty")
    if not MAGIC.startswith(bytes(data[: len(MAGIC)])):
        raise LoadError(f"{name} is not a compiled ruleset: `ruledsl compile` makes one from a .rules file")
    if len(data) < _HEADER.size:
        raise damaged(name, "it is truncated")
    _, program_format, sources_size, program_size = _HEADER.unpack_from(data)
    program_start = _HEADER.size + sources_size
    end = program_start + program_size
    if len(data) < end + _CHECKSUM_SIZE:
        raise damaged(name, f"it is truncated, to {len(data):,} of {end + _CHECKSUM_SIZE:,} bytes")
    view = memoryview(data)
    if hashlib.sha256(view[:end]).digest() != data[end:]:
        raise damaged(name, "its checksum does not match, so it was altered after compiling")
    return Sections(program_format, bytes(view[_HEADER.size : program_start]), view[program_start:end])


def decode_program(encoded: memoryview, name: str) -> Program:
    try:
        return msgspec.msgpack.decode(encoded, type=Program)
    except (ValueError, RecursionError) as error:
        raise damaged(name, f"its program cannot be read ({error})") from None


def damaged(name: str, cause: str) -> LoadError:
    return LoadError(f"{name} is damaged: {cause}. Copy it again, or compile its rules again")
