"""The benchmark folder: its corpora (`data/corpora`) and the independent judge (`tools/yardstick.py`)."""

import argparse
import importlib.util
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

CACHE = Path(__file__).parents[1] / "build" / "benchmarks"


@dataclass(frozen=True)
class Shared:
    folder: Path

    @cached_property
    def yardstick(self):
        spec = importlib.util.spec_from_file_location("yardstick", self.folder / "tools" / "yardstick.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def corpus_files(self, name):
        return sorted((self.folder / "data" / "corpora").glob(f"{name}*.jsonl.gz"))

    def documents(self, name):
        return [document for file in self.corpus_files(name) for document in self.yardstick.read(file)]

    def count_files(self, name, documents=None):
        """The cached files of `counts`, made if need be, for peers that run in another environment."""
        train, test, terms = files = [CACHE / f"{name}.{part}" for part in ("train.npz", "test.npz", "terms.npy")]
        if not terms.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            counted = self.yardstick.counts(documents() if documents else self.documents(name))
            sparse.save_npz(train, counted[0], compressed=False)
            sparse.save_npz(test, counted[1], compressed=False)
            np.save(terms, counted[2].astype(str))
        return files

    def counts(self, name, documents=None):
        """(train, test, terms): the counts that every contender is given, of a corpus or of `documents()`."""
        train, test, terms = self.count_files(name, documents)
        return sparse.load_npz(train), sparse.load_npz(test), np.load(terms)


def parser(description):
    """The arguments that every benchmark takes."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("shared", type=lambda text: Shared(Path(text)), help="the folder with data/ and tools/")
    arguments.add_argument("--threads", type=int, default=2)
    return arguments
