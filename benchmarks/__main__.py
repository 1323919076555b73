"""Every speed figure of docs/performance.md in one run, ours beside the stock app's."""

import argparse
import os
import platform
import subprocess
import sys

TASKS = ("speed", "parsing", "translation", "questions", "chat", "summaries")
PARTS = (*TASKS, "start", "load", "strain")

if __name__ == "__main__":
    flags = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    flags.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parts = flags.parse_args().only
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for part in parts:  # each in a process of its own, so that none inherits another's memory
        print(flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
