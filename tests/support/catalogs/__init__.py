"""Strict loopback stand-ins for the catalogs, built from their sources and SDKs."""

import threading

from fieldline.demo.loopback import Reply


class RefusalError(Exception):
    def __init__(self, status, body):
        self.reply = Reply(status, body)


class StandIn:
    """A subclass has `authorization` and `route(request)`. What it refuses is listed, as no test expects a refusal."""

    def __init__(self):
        self.url = ""
        self.requests = []
        self.refused = []
        self.fault = lambda request: None  # returns a status to answer with instead
        self._lock = threading.Lock()

    def writes(self):
        return [request for request in self.requests if request.method != "GET" and "batchGet" not in request.path]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            if request.headers["Authorization"] != self.authorization:
                return Reply(401)
            if status := self.fault(request):
                return Reply(status)
            try:
                return Reply(200, self.route(request))
            except RefusalError as error:
                if request.method != "GET":
                    self.refused.append(error.reply.body)
                return error.reply


def reachable(start, links):
    reached, frontier = set(), {start}
    while frontier:
        frontier = {target for source, target in links if source in frontier} - reached
        reached |= frontier
    return reached
