"""A quick check that a Ray cluster answers at an address. Ray itself takes minutes to give up."""

import os
import socket
from typing import Final
from urllib.parse import urlsplit

from pandemic_agents.errors import ClusterError

SECONDS_TO_ANSWER: Final = 4.0
# Ray's head node is a gRPC server, so it answers HTTP/2's connection preface with a SETTINGS frame.
HTTP2_PREFACE: Final = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
SETTINGS_FRAME: Final = b"\x04"


def reachable(address: str) -> str:
    """Return the address if a cluster's head node answers there, or else raise `ClusterError`."""
    try:
        with socket.create_connection(_host_and_port(address), SECONDS_TO_ANSWER) as connection:
            if os.environ.get("RAY_USE_TLS", "0").lower() in ("1", "true") or _speaks_http2(
                connection
            ):
                return address
        reason = "something else is listening there"
    except TimeoutError:
        reason = f"nothing came in {SECONDS_TO_ANSWER:g} seconds"
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or str(error)
    raise ClusterError(f"no Ray cluster answers at {address}: {reason}")


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise ClusterError(
        f"Ray is `local`, `auto` or the HOST:PORT of a cluster's head, not {address!r}"
    )


def _speaks_http2(connection: socket.socket) -> bool:
    connection.sendall(HTTP2_PREFACE)
    with connection.makefile("rb") as answer:
        return answer.read(4)[3:] == SETTINGS_FRAME
