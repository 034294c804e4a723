"""Starts the wheel's copy of the sprue command. It stands apart so as not to wait for NumPy."""

import os
import signal
import sys


def main() -> None:
    command = os.path.join(os.path.dirname(__file__), "sprue", "bin", "sprue")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that
    os.execv(command, ["sprue", *sys.argv[1:]])
