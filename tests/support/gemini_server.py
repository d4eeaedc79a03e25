"""The Gemini API's generateContent on loopback, for the real client to call."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def gemini_server(answer):
    """Yields the environment that points the client here. `answer(body)` gives text, a part, or an HTTP status."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            said = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if isinstance(said, int):
                status, reply = said, {"error": {"code": said, "message": "Refused.", "status": "INVALID_ARGUMENT"}}
            else:
                content = {"role": "model", "parts": [{"text": said} if isinstance(said, str) else said]}
                usage = {"promptTokenCount": 1, "candidatesTokenCount": 1}
                status, reply = (
                    200,
                    {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage},
                )
            streamed = "alt=sse" in self.path and status == 200
            body = (f"data: {json.dumps(reply)}\n\n" if streamed else json.dumps(reply)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield {
                "GOOGLE_GEMINI_BASE_URL": f"http://127.0.0.1:{server.server_port}",
                "GOOGLE_API_KEY": "made-up",
                "GOOGLE_GENAI_USE_VERTEXAI": "0",
            }
        finally:
            server.shutdown()
