"""Splits bytes into chunks that fit gRPC's default message size limit."""

from collections.abc import Iterator

CHUNK_BYTES = 1 << 20


def chunks(data: bytes) -> Iterator[bytes]:
    """Yields the data in the largest chunks that the protocol allows."""
    return (data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))
