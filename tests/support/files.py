"""A web server on loopback, for tests of downloads."""

import contextlib
import threading

from werkzeug import Request, Response
from werkzeug.serving import make_server


@contextlib.contextmanager
def serving(files):
    """Yields its address. `files` maps each path to bytes, or to a whole response."""

    @Request.application
    def app(request):
        found = files.get(request.path, Response(status=404))
        return Response(found) if isinstance(found, bytes) else found

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
