"""Context managers that run a virtual X11 or Wayland display server."""

import os
import subprocess
import time
from contextlib import contextmanager

from tools.provision import ensure_programs

WIDTH, HEIGHT = 1366, 768


@contextmanager
def start_x11_display(*options, size=(WIDTH, HEIGHT)):
    """Yield the DISPLAY value of a new Xvfb server with extra `options`; `size` is in pixels."""
    ensure_programs({"Xvfb": "xvfb"})
    # With -displayfd, the server selects an unused display number and prints it when ready.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size[0]}x{size[1]}x24", "-noreset"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (display_number := server.stdout.readline().strip()):
                raise SystemExit("Xvfb exited without reporting a display number.")
            yield f":{display_number}"
        finally:
            server.terminate()


@contextmanager
def start_wayland_display(runtime_directory, timeout=60):
    """Yield the socket name of a headless compositor, created in `runtime_directory`."""
    ensure_programs({"weston": "weston"})
    socket_name = "wayland-test"
    command = [
        *("weston", "--backend=headless-backend.so", "--no-config", "--idle-time=0"),
        *(f"--socket={socket_name}", f"--width={WIDTH}", f"--height={HEIGHT}"),
    ]
    environment = os.environ | {"XDG_RUNTIME_DIR": str(runtime_directory)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + timeout
            while not (runtime_directory / socket_name).exists():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"weston did not create {runtime_directory / socket_name}.")
                time.sleep(0.05)
            yield socket_name
        finally:
            server.terminate()
