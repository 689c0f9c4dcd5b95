"""Runs the command that is inside the package."""

import os
import subprocess
import sys

from ._child import BINARY


def main() -> None:
    if sys.platform == "win32":  # where exec does not keep the process
        sys.exit(subprocess.call([BINARY, *sys.argv[1:]]))
    os.execv(BINARY, [BINARY, *sys.argv[1:]])


if __name__ == "__main__":
    main()
