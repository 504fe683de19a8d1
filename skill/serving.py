"""The web server of both the skill and the picture board."""

import logging
from collections.abc import Callable
from typing import Any

from flask import Flask
from waitress.server import create_server

MOST_HEADER_BYTES, MOST_REPLY_BYTES = 16 * 1024, 128 * 1024
IDLE_SECONDS = 15


def listen(app: Flask, connections: int = 1000, **settings: Any) -> Callable[[], None]:
    """Binds as Waitress's settings say, and returns the function that serves until interrupted."""
    logging.getLogger("waitress").setLevel(logging.ERROR)  # A short queue is no trouble.
    server = create_server(
        app,
        asyncore_use_poll=True,
        # Replies go out whole, from the main thread. It would spin while a worker sent one.
        send_bytes=MOST_REPLY_BYTES,
        connection_limit=connections,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 3,
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
        max_request_header_size=MOST_HEADER_BYTES,
        clear_untrusted_proxy_headers=False,  # They are only looked at to refuse a request.
        **settings,
    )
    return server.run
