"""A loopback server that stands in for an OTLP receiver or a webhook."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Receiver:
    """Keeps each accepted POST. `answers` holds the status, headers and body of the next ones; then it accepts."""

    def __init__(self, port=0):
        self.accepted, self.refused, self.answers = [], [], []
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                body = gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body
                status, headers, answer = receiver.answers.pop(0) if receiver.answers else (200, {}, b"")
                taken = status == 200 and headers.get("Content-Type") != "text/html"
                (receiver.accepted if taken else receiver.refused).append((self.path, self.headers, body))
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(answer)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def bodies(self, path):
        return [body for seen, _, body in self.accepted if seen == path]
