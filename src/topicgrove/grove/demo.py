"""A grove of text that every installation has: the docstrings of NumPy, SciPy and scikit-learn."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from topicgrove.grove import api
from topicgrove.grove.grove import Grove
from topicgrove.store.manifest import is_grove

PACKAGES = {
    "numpy": "fft linalg random strings polynomial.polynomial polynomial.chebyshev polynomial.legendre testing",
    "scipy": "cluster.hierarchy cluster.vq constants fft integrate interpolate io linalg ndimage optimize signal "
    "signal.windows sparse sparse.csgraph sparse.linalg spatial spatial.distance special stats stats.qmc",
    "sklearn": "calibration cluster compose covariance cross_decomposition datasets decomposition "
    "discriminant_analysis ensemble feature_extraction.text feature_selection gaussian_process "
    "gaussian_process.kernels impute inspection kernel_approximation linear_model manifold metrics metrics.pairwise "
    "mixture model_selection multiclass naive_bayes neighbors neural_network pipeline preprocessing svm tree",
}
COLUMNS = ["library", "module"]
FEWEST_WORDS = 20

_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
# The sections that are prose. The others are code, types and citations.
_PROSE = ("Parameters", "Returns", "Notes")
_NOT_PROSE = re.compile(
    r"^\S.* : .*$"  # a parameter's name and type
    r"|^( *)\.\. .*(?:\n+\1 +.*)*"  # a directive with its body
    r"|\*\*Array API Standard Support\*\*(?s:.*)"  # a table that SciPy appends
    r"|:\w+:`[^`]*`|`+[^`]*`+_*",  # code and formulas in a line
    re.MULTILINE,
)


def build_demo(output: Path, *, overwrite: bool, threads: int | None) -> Grove:
    """An earlier demo in the same place is replaced; any other grove only with `overwrite`."""
    earlier = is_grove(output) and not overwrite and api.open(output).shelf.metadata.columns == COLUMNS
    return api.build(docstrings(), output=output, overwrite=overwrite or earlier, threads=threads, language="en")


def docstrings() -> Iterator[dict[str, str]]:
    seen = set()
    for library, modules in PACKAGES.items():
        for name in (library, *(f"{library}.{module}" for module in modules.split())):
            module = import_module(name)
            for member, value in sorted(vars(module).items()):
                own = member in module.__all__ if hasattr(module, "__all__") else inspect.getmodule(value) is module
                text = _prose(inspect.getdoc(value) or "") if own and callable(value) and member[0] != "_" else ""
                if len(text.split()) >= FEWEST_WORDS and text not in seen:
                    seen.add(text)
                    yield {"id": f"{name}.{member}", "text": text, **dict(zip(COLUMNS, (library, name), strict=True))}


def _prose(docstring: str) -> str:
    opening, *rest = _HEADING.split(docstring)
    sections = [body for heading, body in zip(rest[::2], rest[1::2], strict=True) if heading in _PROSE]
    return "\n".join(_NOT_PROSE.sub("", section) for section in (opening, *sections)).strip()
