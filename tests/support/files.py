"""A web server on loopback serves files to the tests of downloads."""

import contextlib
import threading

from werkzeug import Request, Response
from werkzeug.serving import make_server

POLL_SECONDS = 0.01  # The server notices this soon that it is to shut down.


@contextlib.contextmanager
def serving(files):
    """Runs the server, and yields its address. `files` maps a path to bytes or to a response."""

    @Request.application
    def app(request):
        found = files.get(request.path, Response(status=404))
        return Response(found) if isinstance(found, bytes) else found

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
