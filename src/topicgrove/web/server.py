"""Running the application with Uvicorn, on this machine's loopback address only."""

import os
import socket
from contextlib import suppress
from pathlib import Path

import uvicorn

from topicgrove.errors import InputError
from topicgrove.web.app import application
from topicgrove.web.live import LiveGrove

HOST = "127.0.0.1"
USUAL_PORT = 8765


class Server:
    """It listens from the moment it is made, so its `url` can be opened at once; requests wait until it runs."""

    def __init__(self, grove: Path, port: int | None = None) -> None:
        """Without a port it takes the usual one, or any free one if that is taken; port 0 is any free one."""
        self.live = LiveGrove(grove)
        config = uvicorn.Config(
            application(self.live),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(config)
        self._socket = _listen(port)
        self.url = f"http://{HOST}:{self._socket.getsockname()[1]}/"

    def run(self) -> None:
        """Answer until `stop` or an interrupt."""
        with self._socket, self.live.watched():
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(InputError):
            return _listen(USUAL_PORT)
        return _listen(0)
    if not 0 <= port < 2**16:
        raise InputError(f"--port {port}: ports run from 1 to 65535, and 0 takes any free one.")
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise InputError(f"Cannot serve on port {port}: {reason}. Choose another with --port.") from None
    # Connections inherit this. Without it an answer's body waits some 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
