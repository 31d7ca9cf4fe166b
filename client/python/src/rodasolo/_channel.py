"""A link to a server, with its token, TLS and keepalives; and why one was refused."""

import socket
import ssl
from collections.abc import Callable
from typing import Any

import grpc

from rodasolo._access import Access, is_loopback, launched, own_solver_addresses
from rodasolo._errors import AccessError

# With no pings, an open call would wait for ever on a peer whose machine has gone.
KEEP_ALIVE = [
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_PROBE_TIMEOUT = 2.0  # s.


class _Bearer(
    grpc.UnaryUnaryClientInterceptor,
    grpc.UnaryStreamClientInterceptor,
    grpc.StreamUnaryClientInterceptor,
    grpc.StreamStreamClientInterceptor,
):
    """gRPC's own call credentials refuse to go on a plain link."""

    def __init__(self, address: str, token: str) -> None:
        self._address = address
        self._header = ("authorization", f"Bearer {token}")

    def _add(self, proceed: Callable[..., Any], details: Any, request: Any) -> Any:
        metadata = (*(details.metadata or ()), self._header)
        if self._address in launched and (solvers := own_solver_addresses()):
            metadata += (("rodasolo-send-token-to", ",".join(solvers)),)
        return proceed(details._replace(metadata=metadata), request)

    intercept_unary_unary = intercept_unary_stream = _add  # type: ignore[assignment]
    intercept_stream_unary = intercept_stream_stream = _add  # type: ignore[assignment]


def open_channel(address: str, access: Access) -> grpc.Channel:
    """A channel to a server, which soon finds one that has started or restarted."""
    options = [
        ("grpc.enable_http_proxy", int(not is_loopback(address))),
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1000),
        ("grpc.max_receive_message_length", -1),
        # Else it would inherit the failures of any other channel to that address.
        ("grpc.use_local_subchannel_pool", 1),
        # A server keeps a client's bodies only while it is connected, so an idle channel stays so.
        ("grpc.client_idle_timeout_ms", 2**31 - 1),
        *KEEP_ALIVE,
    ]
    if credentials := access.channel_credentials(address):
        channel = grpc.secure_channel(address, credentials, options)
    else:
        channel = grpc.insecure_channel(address, options)
    if not access.token:
        return channel
    return grpc.intercept_channel(channel, _Bearer(address, access.token))


def refusal(address: str, access: Access, error: grpc.RpcError) -> AccessError | None:
    """What is wrong with the token, the user or TLS, if that is why a link's first call failed."""
    why = None
    if error.code() == grpc.StatusCode.UNAUTHENTICATED:
        why = "refused the token; give its own" if access.token else "needs a token; give it"
        why += " as token=, RODASOLO_TOKEN or RODASOLO_TOKEN_FILE"
    elif error.code() == grpc.StatusCode.PERMISSION_DENIED:
        why = f"refused this user: {error.details()}"
    elif error.code() == grpc.StatusCode.UNAVAILABLE:
        why = _tls_fault(address, access.trust(address), error.details() or "")
    return AccessError(f"the server at {address} {why}", error.code()) if why else None


def _tls_fault(address: str, trust: str, details: str) -> str | None:
    if "CERTIFICATE_VERIFY_FAILED" in details:
        reason = details.partition("CERTIFICATE_VERIFY_FAILED")[2].strip(": ")
        return (
            f"has a certificate that tls_ca ({trust}) does not vouch for"
            f"{f' ({reason})' if reason else ''}; give the file of the authority that signed it"
        )
    if "is not in peer certificate" in details or "Hostname Verification" in details:
        return "has a certificate for another host; dial it by a name that the certificate lists"
    if "refused" in details or (speaks_tls := _speaks_tls(address)) is None:
        return None
    if speaks_tls and not trust:
        return (
            "speaks TLS only; give the file of the authority that signed its certificate, or "
            '"system", as tls_ca= or RODASOLO_TLS_CA'
        )
    if trust and not speaks_tls:
        return (
            'does not speak TLS; start it with --tls-cert and --tls-key, or give tls_ca="" and '
            "unset RODASOLO_TLS_CERT"
        )
    return None


def _speaks_tls(address: str) -> bool | None:
    """GRPC reports only a closed socket. This sends nothing but a handshake; None: no telling."""
    host, _, port = address.rpartition(":")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2"])
    try:
        with (
            socket.create_connection((host.strip("[]"), int(port)), _PROBE_TIMEOUT) as plain,
            context.wrap_socket(plain),
        ):
            return True
    except ssl.SSLError as error:
        return False if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE") else None
    except (OSError, ValueError, OverflowError):
        return None
