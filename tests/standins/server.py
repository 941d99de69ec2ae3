"""A web server on a free loopback port, which the stand-ins for outside services build on."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    body: bytes


@dataclass
class Reply:
    body: object = b""  # text, bytes, or an iterator of bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG = Reply(status=0)


class Server:
    """Answers from `pages`, by path: a Reply, or a function from a Request to one."""

    def __init__(self, pages=None):
        self.pages = dict(pages or {})
        self.requests = []
        self.closing = threading.Event()

    def answer(self, request):
        page = self.pages.get(request.path, Reply(status=404))
        return page(request) if callable(page) else page

    def __enter__(self):
        self.httpd = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.httpd.standin = self
        self.port = self.httpd.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.httpd.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.httpd.shutdown()
        self.httpd.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        standin, url = self.server.standin, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(url.path, dict(parse_qsl(url.query)), self.headers, body)
        standin.requests.append(request)
        reply = standin.answer(request)
        if reply is HANG:
            standin.closing.wait()
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    do_POST = do_GET

    def log_message(self, *args):
        pass
