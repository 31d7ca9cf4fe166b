import functools

import pytest
from harness import Project, Server


@pytest.fixture(scope="session")
def project():
    with Project.from_demo() as copy:
        yield copy


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server("--data-dir", tmp_path_factory.getbasetemp()) as running:
        yield running
        assert running.close() == 0, running.log


@pytest.fixture
def godot(project, server):
    """Runs a Godot test case against the shared server."""
    return functools.partial(project.run, address=server.http)
