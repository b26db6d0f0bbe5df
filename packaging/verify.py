"""Installs the output of build.py, smoke-tests the installed app, and uninstalls it.

Without a flag, this runs on the host system, and removes any existing installation of the app.
"""

import argparse
import sys

import linux.verify
import macos.verify
import windows.verify


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    targets = parser.add_mutually_exclusive_group()
    targets.add_argument("--wine", action="store_true", help="the Windows setup, on Linux")
    targets.add_argument("--bare", action="store_true", help="the .deb, in a new minimal Debian")
    arguments = parser.parse_args()
    if arguments.wine:
        windows.verify.verify_under_wine()
    elif arguments.bare:
        linux.verify.verify_in_bare_root()
    else:
        modules = {"linux": linux.verify, "win32": windows.verify, "darwin": macos.verify}
        modules[sys.platform].verify_on_host()
    print("The installer passed.")


if __name__ == "__main__":
    main()
