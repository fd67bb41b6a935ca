"""For lesson 14: the box office as an HTTP service on this computer, and a client for it."""

import json
import sys
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

from mbtlab.course.systems.box_office import LESSON_FAULTS, Refused, Service


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        given = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, body = self.server.office.service.handle(self.command, self.path, given)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST = answer

    def log_message(self, *arguments):
        pass


class BoxOffice:
    """Starts the service on a free port. A browser has no sockets, so there each request goes straight to it."""

    def __init__(self):
        self.service = Service()
        self.server = None
        if sys.platform != "emscripten":
            self.server = HTTPServer(("127.0.0.1", 0), Handler)
            self.server.office = self
            threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def restart(self, fault=""):
        """Begin again with an empty database, and with this fault switched on."""
        if fault and fault not in LESSON_FAULTS:
            raise ValueError(f"{fault!r} is not in {LESSON_FAULTS}")
        self.service.close()
        self.service = Service(fault)

    def stop(self):
        if self.server:
            self.server.shutdown()
            self.server.server_close()
        self.service.close()

    def get(self, path):
        return self.request("GET", path, {})

    def post(self, path, **given):
        return self.request("POST", path, given)

    def request(self, method, path, given):
        send = self.over_http if self.server else self.service.handle
        status, body = send(method, path, given)
        if status == 409:
            raise Refused(status)
        if status == 404:
            raise LookupError(path)
        return body

    def over_http(self, method, path, given):
        connection = HTTPConnection(*self.server.server_address, timeout=5)
        connection.request(method, path, json.dumps(given))
        with connection.getresponse() as response:
            return response.status, json.load(response)
