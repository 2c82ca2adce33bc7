from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import ThreadingHTTPServer
from threading import Thread

import pytest

from harness import Service, configure
from office import CATALOG, PLAN, Office
from planner import Planner


@pytest.fixture(scope="session")
def serve():
    """Serve a request handler on loopback, and give its URL."""
    with ExitStack() as stack:

        def start(handler):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
            Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        yield start


@pytest.fixture(scope="session")
def service(tmp_path_factory, serve):
    model = {"base_url": serve(Planner), "name": "scripted"}
    policy = {"auto_approve": ["read"], "off_plan": "deny"}
    with Service(configure(tmp_path_factory.mktemp("remit"), [CATALOG], model=model, policy=policy)) as running:
        yield running


@pytest.fixture
def no_questions_left(service):
    """Deny what a test leaves waiting, so that the next does not take it for its own."""
    yield
    for approval in service.get("/approvals", status="pending")["items"]:
        service.approver.decide(approval["id"], "deny")


@pytest.fixture
def doomed(tmp_path):
    """A service that the test may stop."""
    with Service(configure(tmp_path, [CATALOG])) as running:
        yield running


@pytest.fixture
def new_task(service):
    def describe(permissions=PLAN, mode="autonomous", on=service, **more):
        return on.remit.task("Email the lead.", user="anne", mode=mode, permissions=permissions, **more)

    return describe


@pytest.fixture
def office():
    return Office()


@pytest.fixture
def meanwhile():
    """Run a function beside the test, and give its future."""
    with ThreadPoolExecutor() as threads:
        yield threads.submit
