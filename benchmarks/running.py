"""Running commands and peers in processes of their own."""

import inspect
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.judge import CACHE

TOPICGROVE = [sys.executable, "-m", "topicgrove"]


def measured(command, **options):
    """(seconds, peak MB of all its processes together)"""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, **options)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(own.memory_info().rss for own in (process, *process.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.05):
                raise SystemExit(f"{command} failed")
            return time.perf_counter() - began, peak / 2**20


def called(function, *arguments):
    """(result, seconds, peak MB) of a benchmark's function in a fresh process. Arguments and result go through JSON."""
    module = Path(inspect.getfile(function)).stem
    script = f"""import json, pathlib, sys
from benchmarks.{module} import {function.__name__} as function
pathlib.Path(sys.argv[1]).write_text(json.dumps(function(*json.loads(sys.argv[2]))))"""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.json"
        seconds, peak = measured([sys.executable, "-c", script, result, json.dumps(arguments, default=str)])
        return json.loads(result.read_text()), seconds, peak


def peer(python, script, name, threads, *arguments, fresh=False):
    """The arrays that a script of `peers/` writes. They are kept under `name`, and reused unless `fresh`."""
    result = CACHE / f"{name}.npz"
    if fresh or not result.exists():
        command = [python, Path(__file__).parent / "peers" / f"{script}.py", result, threads, *arguments]
        subprocess.run([str(word) for word in command], check=True)
    return dict(np.load(result))
