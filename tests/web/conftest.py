import pytest
from browser import Viewer, launch_chromium
from gateway_client import serve
from playwright.sync_api import sync_playwright


# A server and a page for each file, or the page would draw whatever the gateway's tests create.
@pytest.fixture(scope="module")
def shared_server():
    with serve() as server:
        yield server
        assert server.process.close() == 0, server.process.log
        assert "still running" not in server.process.log


@pytest.fixture
def server(shared_server):
    """One process for many tests, so each of them also shows that it stays up."""
    yield shared_server
    for info in shared_server.simulations():
        shared_server.attach(info.simulation).delete()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


@pytest.fixture(scope="module")
def shared_viewer(browser, shared_server):
    with Viewer(browser, shared_server) as viewer:
        yield viewer


@pytest.fixture
def viewer(shared_viewer, server):
    """One page for many tests, which must log no error and make no request to another server."""
    yield shared_viewer
    errors, shared_viewer.errors = shared_viewer.errors, []
    assert not errors
