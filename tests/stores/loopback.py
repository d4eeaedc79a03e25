"""A JSON server on loopback, for the stand-ins of hosted services."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class Refusal(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def require(condition, message, status=400):
    if not condition:
        raise Refusal(status, message)


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        target = urlsplit(self.path)
        self.route, self.parameters = target.path, parse_qs(target.query)
        self.size, self.body, self.reply_headers = len(raw), json.loads(raw or "{}"), {}
        try:
            with self.server.lock:
                status, reply = 200, json.dumps(self.server.answer(self)).encode()
        except Refusal as refusal:
            status, reply = refusal.status, json.dumps({"message": str(refusal)}).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(reply), **self.reply_headers}.items():
                self.send_header(name, str(value))
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(reply)

    do_GET = do_POST = do_PUT = serve

    def log_message(self, *_):
        pass


class JsonServer(ThreadingHTTPServer):
    """Subclasses define `answer(request)`, which is called for one request at a time."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        self.lock = threading.Lock()
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
