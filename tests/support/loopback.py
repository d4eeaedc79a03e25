"""A JSON server on a free loopback port, for standing in for hosted services."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: object


@dataclass
class Reply:
    body: object = field(default_factory=dict)
    """JSON, or bytes to send as they are."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


class LoopbackServer:
    """Use with `with`. Each Reply put in `script` answers one request. After them, `answer` does."""

    def __init__(self):
        self.requests = []
        self.script = []
        self._stopping = threading.Event()

    def answer(self, request):
        raise NotImplementedError

    @property
    def wire(self):
        """Every path and body received, in lower case."""
        return json.dumps([(request.path, request.body) for request in self.requests], ensure_ascii=False).lower()

    def __enter__(self):
        methods = dict.fromkeys(["do_GET", "do_HEAD", "do_POST", "do_DELETE"], lambda handler: self._handle(handler))
        handler = type("Handler", (BaseHTTPRequestHandler,), {**methods, "log_message": lambda *_: None})
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def _handle(self, handler):
        raw = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in handler.headers.items()}
        body = raw if "multipart" in headers.get("content-type", "") else json.loads(raw) if raw else None
        request = Request(handler.command, handler.path, headers, body)
        self.requests.append(request)
        reply = self.script.pop(0) if self.script else self.answer(request)
        self._stopping.wait(reply.delay)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(ConnectionError):  # The client may have given up.
            handler.send_response(reply.status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(body),
                **reply.headers,
            }.items():
                handler.send_header(name, str(value))
            handler.end_headers()
            if request.method != "HEAD":
                handler.wfile.write(body)
