"""The `mgcc` command."""

import signal
import sys

from ._native import command


def main() -> int:
    # Python's handler would run only once the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(["mgcc", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
