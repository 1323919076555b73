"""What the environment decides."""

import os


def host() -> str:
    """Loopback, unless this is a Space or the operator says otherwise."""
    default = "0.0.0.0" if os.environ.get("SPACE_ID") else "127.0.0.1"
    return os.environ.get("GRADIO_SERVER_NAME") or default


def threads() -> int | None:
    """A Space's quota. Left to itself, torch would start a thread for each of the host's cores."""
    cores = os.environ.get("CPU_CORES")
    return max(int(float(cores)), 1) if cores else None
