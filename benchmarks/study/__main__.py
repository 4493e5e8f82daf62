"""HDP and the nested HDP under three term weights, on Wikipedia and the LibreOffice help in English and French.

Prints the tables of docs/study.md and draws its plots.
"""

from pathlib import Path

from benchmarks.judge import CACHE, parser
from benchmarks.study.figures import draw
from benchmarks.study.fits import fit_all
from benchmarks.study.samples import samples
from benchmarks.study.tables import tables


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--plots", type=Path, default=CACHE / "study", help="the folder to draw into")
    arguments.add_argument("--reuse", action="store_true", help="take the scores of an earlier run instead of fitting")
    arguments = arguments.parse_args()
    counted = list(samples(arguments.shared, arguments.threads))
    results = {sample.name: fit_all(sample, arguments.threads, arguments.reuse) for sample in counted}
    print(tables(counted, results))
    draw(results, arguments.plots)


if __name__ == "__main__":
    main()
