import json
from http.client import HTTPConnection

import pytest
import shop

import mbtlab as mbt


class Refused(Exception):
    pass


@pytest.fixture(scope="session")
def client():
    server = shop.serve()

    def request(method, path, body=None):
        connection = HTTPConnection(*server.server_address, timeout=5)
        connection.request(method, path, None if body is None else json.dumps(body))
        with connection.getresponse() as response:
            if response.status == 409:
                raise Refused
            return json.load(response)

    yield request
    server.shutdown()
    server.server_close()


class OrderAdapter:
    refusal = Refused

    def __init__(self, client):
        self.client = client
        self.path = "/orders/" + client("POST", "/orders", {})

    def __getattr__(self, name):
        """`state`, `owner` and `count` are read from the service, and each event is posted to it."""
        if name in ("state", "owner", "count"):
            return self.client("GET", self.path)[name]
        if name in ("open", "add", "quote", "pay", "retry"):
            return lambda **inputs: self.client("POST", f"{self.path}/{name}", inputs)
        raise AttributeError(name)

    def check(self):
        assert self.client("GET", self.path).keys() == {"state", "owner", "count"}


@mbt.tests("order.fsm", cover="faults", wait=2, instances=2)
def test_order(case, client):
    case.run(lambda: OrderAdapter(client))
