"""Times whole processes, and prints Markdown tables."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

AGDR = Path(sys.executable).with_name("agdr")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    exit_status: int


def measure_command(command, cwd=None):
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    scale = 1 << (20 if sys.platform == "darwin" else 10)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / scale, process.returncode)


def measure_success(command, cwd=None, prepare=None):
    """Return the cost of `command`, which must exit with 0, after an untimed call of `prepare`."""
    if prepare:
        prepare()
    cost = measure_command(command, cwd)
    assert cost.exit_status == 0, f"{' '.join(map(str, command[:6]))} exited with {cost.exit_status}"
    return cost


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(title, *columns):
    print(f"\n{title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))
