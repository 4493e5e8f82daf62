"""Numba's cache, in fresh processes."""

import subprocess
import sys

CALLER = """
from borrowed import AMOUNT, doubled
from topicgrove.jit import kernel

@kernel
def answer(x):
    return doubled(x) + AMOUNT
"""
BORROWED = """
from topicgrove.jit import kernel

AMOUNT = {amount}

@kernel
def doubled(x):
    return {factor} * x
"""
REPORT = """
import sys
from caller import answer
print(answer(10), bool(answer.stats.cache_hits), "numba.np.linalg" in sys.modules)
"""


def test_a_kept_kernel_is_loaded_without_the_compiler_until_what_it_borrows_from_another_file_changes(tmp_path):
    def run(amount, factor):
        (tmp_path / "borrowed.py").write_text(BORROWED.format(amount=amount, factor=factor))
        return subprocess.check_output([sys.executable, "-B", "-c", REPORT], cwd=tmp_path, text=True).split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert run(1, 2) == ["21", "False", "True"]
    assert run(1, 2) == ["21", "True", "False"]
    assert run(1, 3)[0] == "31"
    (tmp_path / "caller.py").write_text(CALLER.replace("doubled(x)", "x"))
    assert [run(amount, 3)[0] for amount in (1, 5)] == ["11", "15"]
