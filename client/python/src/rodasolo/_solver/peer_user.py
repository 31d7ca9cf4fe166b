"""Finds which user owns the other end of a loopback connection."""

import ipaddress
import socket
import struct
from urllib.parse import unquote

# From sock_diag(7) and netlink(7).
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST = 4, 20, 1
_HEADER = struct.Struct("=IHHII")  # nlmsghdr.
_REQUEST = struct.Struct("=BB6x2s2s16s16s4x8s")  # inet_diag_req_v2.
_REPLY = struct.Struct("=6x2s56xII")  # Of inet_diag_msg: the remote port, the uid and the inode.
_ANY_COOKIE = b"\xff" * 8


def peer_user(peer: str, listen: str) -> int | None:
    """The uid that owns a caller's socket. None: it is remote or closed, or cannot be looked up.

    Args:
        peer: As gRPC names it, such as "ipv4:127.0.0.1:5000".
        listen: The loopback host:port that it has called.
    """
    try:
        remote, remote_port = _endpoint(unquote(peer).partition(":")[2])
        loopback = "127.0.0.1" if len(remote) == 4 else "::1"
        local, local_port = _endpoint(listen.lower().replace("localhost", loopback))
        family = socket.AF_INET if len(remote) == 4 else socket.AF_INET6
        request = _REQUEST.pack(
            family, socket.IPPROTO_TCP, remote_port, local_port, remote, local, _ANY_COOKIE
        )
        size = _HEADER.size + _REQUEST.size
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(_HEADER.pack(size, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0) + request)
            reply = kernel.recv(1024, socket.MSG_DONTWAIT)
    except (AttributeError, OSError, ValueError):  # Only Linux has AF_NETLINK.
        return None
    if _HEADER.unpack_from(reply)[1] != _SOCK_DIAG_BY_FAMILY:
        return None
    port, uid, inode = _REPLY.unpack_from(reply, _HEADER.size)
    # A socket that its process has closed has no inode, and may report uid 0. Where there is no
    # such connection, the kernel answers with any socket that listens on the caller's port.
    return int(uid) if inode and port == local_port else None


def _endpoint(address: str) -> tuple[bytes, bytes]:
    """Its host and its port, in network order. An IPv4-mapped host becomes IPv4."""
    host, _, port = address.rpartition(":")
    number = ipaddress.ip_address(host.strip("[]"))
    return (getattr(number, "ipv4_mapped", None) or number).packed, int(port).to_bytes(2, "big")
