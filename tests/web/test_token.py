"""The viewer on a server that has a token, over TLS."""

from urllib.parse import quote

import pytest
from browser import Viewer
from deployment import TOKEN, make_certificates
from gateway_client import serve
from support import eventually


@pytest.fixture(scope="module")
def token_server(tmp_path_factory):
    files = make_certificates(tmp_path_factory.mktemp("tls"))
    with serve("--token", TOKEN, *files.flags) as server:
        assert server.url.startswith("https://")
        yield server


def test_the_viewer_asks_until_the_token_is_right_and_keeps_it_for_that_tab_alone(
    browser, token_server
):
    with Viewer(browser, token_server, connects=False, webgl=False) as viewer:
        page, sockets = viewer.page, []
        field = page.get_by_label("Token")
        field.wait_for()
        page.on("websocket", lambda socket: sockets.append(socket.url))
        assert viewer.text("#token-problem") == ""
        page.keyboard.press("Escape")
        field.fill("wrong é")
        viewer.click("Connect")
        eventually(lambda: viewer.text("#token-problem"))
        field.fill(f" {TOKEN} ")
        viewer.click("Connect")
        viewer.wait_for_connection()
        assert sockets == [f"wss://{token_server.http}/ws"] * 2
        page.reload()
        viewer.wait_for_connection()
        assert field.is_hidden()
        other = page.context.new_page()
        other.goto(token_server.url)
        other.get_by_label("Token").wait_for()


def test_a_token_in_the_address_is_used_and_removed(browser, token_server):
    token_server.create(name="first")
    second = token_server.create(name="second")
    with Viewer(browser, token_server, "#token=wrong", connects=False, webgl=False) as viewer:
        eventually(lambda: viewer.text("#token-problem"))
        assert viewer.page.url == token_server.url
        viewer.page.goto(f"{token_server.url}#{second.id}&token={quote(TOKEN, safe='')}")
        viewer.expect_text("#title", "second")
        assert viewer.page.evaluate("location.href") == f"{token_server.url}#{second.id}"
        assert viewer.page.get_by_label("Token").is_hidden()
        assert "WebGL" in viewer.text("#notices")
