"""The example adapter, run as its user runs it."""

import sys

from support import ROOT, WAIT_TIMEOUT

import rodasolo

EXAMPLE = ROOT / "examples" / "chrono"
COMMAND = [sys.executable, EXAMPLE / "scm.py"]


def scm_process(*flags):
    where = [] if "--connect" in flags else ["--listen", "127.0.0.1:0"]
    return rodasolo.Process([*COMMAND, *where, *flags], timeout=WAIT_TIMEOUT)
