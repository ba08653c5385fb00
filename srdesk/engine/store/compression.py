"""Compressed JSON, for bulky values that are kept but seldom read."""

import json
import zlib
from typing import Any


def pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), level=1)


def unpack(packed: bytes) -> Any:  # noqa: ANN401
    return json.loads(zlib.decompress(packed))
