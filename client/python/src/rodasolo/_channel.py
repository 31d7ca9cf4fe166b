"""Opens a gRPC channel with a token, TLS and keepalives, and diagnoses a refused connection."""

import socket
import ssl
from collections.abc import Callable
from typing import Any

import grpc

from rodasolo._credentials import Credentials, is_loopback, launched_servers, local_solver_addresses
from rodasolo._errors import AccessError

# Without keepalive pings, an open call would wait forever on a peer whose machine has gone.
KEEPALIVE_OPTIONS = [
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_PROBE_TIMEOUT = 2.0  # s.


class _BearerTokenInterceptor(
    grpc.UnaryUnaryClientInterceptor,
    grpc.UnaryStreamClientInterceptor,
    grpc.StreamUnaryClientInterceptor,
    grpc.StreamStreamClientInterceptor,
):
    """Adds the token to each call. gRPC's call credentials work only over TLS."""

    def __init__(self, address: str, token: str) -> None:
        self._address = address
        self._header = ("authorization", f"Bearer {token}")

    def _add(self, continuation: Callable[..., Any], details: Any, request: Any) -> Any:
        metadata = (*(details.metadata or ()), self._header)
        if self._address in launched_servers and (solvers := local_solver_addresses()):
            metadata += (("rodasolo-send-token-to", ",".join(solvers)),)
        return continuation(details._replace(metadata=metadata), request)

    intercept_unary_unary = intercept_unary_stream = _add  # type: ignore[assignment]
    intercept_stream_unary = intercept_stream_stream = _add  # type: ignore[assignment]


def open_channel(address: str, credentials: Credentials) -> grpc.Channel:
    """Opens a channel that reconnects quickly to a server that has started or restarted."""
    options = [
        ("grpc.enable_http_proxy", int(not is_loopback(address))),
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1000),
        ("grpc.max_receive_message_length", -1),
        # Otherwise it would share the backoff of any other channel to that address.
        ("grpc.use_local_subchannel_pool", 1),
        # A server deletes a client's bodies when it disconnects, so never close an idle channel.
        ("grpc.client_idle_timeout_ms", 2**31 - 1),
        *KEEPALIVE_OPTIONS,
    ]
    if tls := credentials.channel_credentials(address):
        channel = grpc.secure_channel(address, tls, options)
    else:
        channel = grpc.insecure_channel(address, options)
    if not credentials.token:
        return channel
    return grpc.intercept_channel(channel, _BearerTokenInterceptor(address, credentials.token))


def access_error(
    address: str, credentials: Credentials, error: grpc.RpcError
) -> AccessError | None:
    """Returns the problem with the token, the user or TLS that made a first call fail, if any."""
    problem = None
    if error.code() == grpc.StatusCode.UNAUTHENTICATED:
        problem = (
            "refused the token; give its own" if credentials.token else "needs a token; give it"
        )
        problem += " as token=, RODASOLO_TOKEN or RODASOLO_TOKEN_FILE"
    elif error.code() == grpc.StatusCode.PERMISSION_DENIED:
        problem = f"refused this user: {error.details()}"
    elif error.code() == grpc.StatusCode.UNAVAILABLE:
        problem = _diagnose_tls(address, credentials.trusted_ca(address), error.details() or "")
    return AccessError(f"the server at {address} {problem}", error.code()) if problem else None


def _diagnose_tls(address: str, trusted_ca: str, details: str) -> str | None:
    if "CERTIFICATE_VERIFY_FAILED" in details:
        reason = details.partition("CERTIFICATE_VERIFY_FAILED")[2].strip(": ")
        return (
            f"has a certificate that is not signed by tls_ca ({trusted_ca})"
            f"{f' ({reason})' if reason else ''}; give the file of the authority that signed it"
        )
    if "is not in peer certificate" in details or "Hostname Verification" in details:
        return "has a certificate for another host; connect by a name that the certificate lists"
    if "refused" in details or (speaks_tls := _speaks_tls(address)) is None:
        return None
    if speaks_tls and not trusted_ca:
        return (
            "speaks TLS only; give the file of the authority that signed its certificate, or "
            '"system", as tls_ca= or RODASOLO_TLS_CA'
        )
    if trusted_ca and not speaks_tls:
        return (
            'does not speak TLS; start it with --tls-cert and --tls-key, or give tls_ca="" and '
            "unset RODASOLO_TLS_CERT"
        )
    return None


def _speaks_tls(address: str) -> bool | None:
    """Probes a port with a TLS handshake, since gRPC reports only a closed socket.

    Returns None if the probe is inconclusive.
    """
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
