"""This module sets up Waitress, the web server of both the skill and the picture board."""

import logging
import os
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

MOST_HEADER_BYTES = 16 * 1024
MOST_REPLY_BYTES = 128 * 1024
IDLE_SECONDS = 150  # A proxy must give up sooner, or it may send into a closed connection.
RESERVED_FILES = 50  # So many of the process's open files are kept for other uses, such as saves.
SPARE_CONNECTIONS = 10  # Idle connections start to be closed this far below the limit.


class _EvictingChannel(HTTPChannel):
    """This connection takes the place of the one that has been idle longest, if room is short."""

    def __init__(self, server: Any, *arguments: Any, **options: Any) -> None:
        _make_room(server)
        super().__init__(server, *arguments, **options)


def _make_room(server: Any) -> None:
    """Closes the connection that has been idle longest, if the server is nearly full."""
    nearly_full = server.adj.connection_limit - SPARE_CONNECTIONS
    if len(server.active_channels) < nearly_full:
        return
    staying = [channel for channel in server.active_channels.values() if not channel.will_close]
    idle = [channel for channel in staying if _is_idle(channel)]
    if idle and len(staying) >= nearly_full:
        longest_idle = min(idle, key=lambda channel: channel.last_activity)
        longest_idle.will_close = True


def _is_idle(channel: Any) -> bool:
    """Says whether a connection has no request to answer, and nothing left to send."""
    return not channel.requests and not channel.total_outbufs_len


def listen(app: Flask, connections: int = 1000, **settings: Any) -> Any:
    """Binds as Waitress's `settings` say, and returns a server that is ready to `run`."""
    logging.getLogger("waitress").setLevel(logging.ERROR)  # It warns of every short queue.
    if hasattr(os, "sysconf"):  # Windows has none.
        connections = min(connections, os.sysconf("SC_OPEN_MAX") - RESERVED_FILES)
    BaseWSGIServer.channel_class = _EvictingChannel
    return create_server(
        app,
        asyncore_use_poll=True,
        # Replies go out whole, from the main thread. It would spin while a worker sent one.
        send_bytes=MOST_REPLY_BYTES,
        connection_limit=connections,
        channel_timeout=IDLE_SECONDS,
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
        max_request_header_size=MOST_HEADER_BYTES,
        clear_untrusted_proxy_headers=False,  # They are only looked at to refuse a request.
        **settings,
    )
