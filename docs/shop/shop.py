"""A small web shop. The bank declines some payments, and a paid order is shipped a moment later."""

import json
import random
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Conflict(Exception):
    """The order does not allow this now."""


class Order:
    def __init__(self):
        self.state, self.owner, self.count = "new", "", 0

    def require(self, allowed):
        if not allowed:
            raise Conflict

    def open(self, name):
        self.require(self.state == "new" and name)
        self.state, self.owner = "open", name

    def add(self):
        self.require(self.state == "open" and self.count < 3)
        self.count += 1

    def quote(self, price):
        self.require(self.state == "open")
        return price * self.count

    def pay(self, name):
        self.require(self.state == "open" and self.count > 0 and name == self.owner)
        self.state = random.choice(["paid", "declined"])
        if self.state == "paid":
            threading.Timer(0.05, self.ship).start()

    def retry(self):
        self.require(self.state == "declined")
        self.state = "open"

    def ship(self):
        self.state = "shipped"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """GET /orders/ID"""
        self.answer(200, vars(self.server.orders[self.path.split("/")[2]]))

    def do_POST(self):
        """POST /orders, and POST /orders/ID/ACTION"""
        given = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/orders":
            id = uuid.uuid4().hex
            self.server.orders[id] = Order()
            return self.answer(201, id)
        _, _, id, action = self.path.split("/")
        try:
            return self.answer(200, getattr(self.server.orders[id], action)(**given))
        except Conflict:
            return self.answer(409, None)

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


def serve():
    """A server on a free port of this computer."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.orders = {}
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
