import os
import pty
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from gateway_client import Gateway
from support import WAIT_TIMEOUT, eventually

from rodasolo import v1

DEMO = Path(__file__).resolve().parents[2] / "examples" / "python" / "demo.py"


def test_on_a_terminal_the_demo_drives_in_the_viewer_until_ctrl_c(tmp_path):
    screen, terminal = pty.openpty()
    with (
        subprocess.Popen([sys.executable, DEMO], cwd=tmp_path, stdout=terminal) as demo,
        open(screen, encoding="utf-8") as lines,  # noqa: PTH123
    ):
        os.close(terminal)
        try:
            address = next(line for line in lines if line.startswith("viewer at http://"))
            assert "Ctrl-C" in next(lines)
            assert (tmp_path / "demo.png").exists()
            with Gateway(SimpleNamespace(http=address.split("/")[2])) as gateway:

                def listed():
                    return gateway.call("ListSimulations", v1.ListSimulationsRequest())[0]

                first = listed().simulations[0]
                assert first.soil.startswith("bekker")
                eventually(lambda: listed().simulations[0].step > first.step)
            demo.send_signal(signal.SIGINT)
            assert demo.wait(WAIT_TIMEOUT) == 0
        finally:
            demo.kill()
