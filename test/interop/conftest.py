from types import SimpleNamespace

import pytest

from harness import Service, configure
from upstreams import Upstream, npm_server


@pytest.fixture(scope="session")
def makers(tmp_path_factory):
    """The filesystem server, which reaches every test's tmp_path, and the everything server."""
    folder = tmp_path_factory.mktemp("makers")
    files = [*npm_server("filesystem"), tmp_path_factory.getbasetemp()]
    return SimpleNamespace(
        folder=folder,
        filesystem=Upstream(folder, "filesystem", files, "--pack", "filesystem"),
        everything=Upstream(folder, "everything", npm_server("everything"), "--env", "DEMO_KEY"),
    )


@pytest.fixture(scope="session")
def service(makers):
    catalogs = [makers.filesystem.catalog, makers.everything.catalog]
    model = {"api_key_env": "MODEL_KEY"}
    config = configure(makers.folder, catalogs, model=model, policy={"off_plan": "deny"})
    with Service(config, {"DEMO_KEY": "key-of-the-upstream", "MODEL_KEY": "key-of-the-model"}) as running:
        yield running


@pytest.fixture
def reached(makers, service):
    """Give the calls that have reached either server in this test."""

    def take():
        return makers.filesystem.take_calls() + makers.everything.take_calls()

    take()
    return take
