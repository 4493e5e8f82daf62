"""Texts to vectors, by a pretrained sentence encoder."""

import math
import os
import re
import shlex
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from topicgrove.errors import InputError, missing_extra
from topicgrove.shards.workers import Workers

# In characters: about the 128 tokens that the usual small encoders were trained on.
WINDOW = 500
MOST_WINDOWS = 8
_BATCH = 32
_LONGEST_WORD = 30
_HAS_WORD = re.compile(r"[^\W\d_]")


class Network(Protocol):
    def encode(self, texts: list[str], /) -> Any:
        """A vector for each text."""


def windows(text: str) -> list[str]:
    """Stretches from all through the text, whose number follows the square root of its length."""
    text = " ".join(text.split())
    whole = math.ceil(len(text) / WINDOW)
    n = min(whole, math.ceil(math.sqrt(whole)) + 1, MOST_WINDOWS)
    found = []
    for number in range(n):
        size = min(WINDOW, math.ceil(len(text) / n))
        start = max(round((number + 0.5) * len(text) / n - size / 2), 0)
        found.append(text[_word_start(text, start) : _word_start(text, start + size)].strip())
    return [window for window in found if _HAS_WORD.search(window)]


def _word_start(text: str, place: int) -> int:
    space = text.rfind(" ", max(place - _LONGEST_WORD, 0), place + 1)
    return place if space < 0 or place >= len(text) - 1 else space


def encoded(network: Network, texts: Sequence[str], workers: Workers) -> list[np.ndarray | None]:
    """For each text the mean of its windows' unit vectors, or None if it has no word."""
    cut = [windows(text) for text in texts]
    # Batches of like lengths need little padding.
    distinct = sorted({window for own in cut for window in own}, key=lambda window: (len(window), window))
    batches = [distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH)]
    with _sharing_out(network, workers) as workers:
        blocks = workers.map(
            lambda batch: unit_rows(network.encode(batch), len(batch), "The encoder's result"), batches
        )
        vectors = dict(zip(distinct, (vector for block in blocks for vector in block), strict=True))
    return [np.mean([vectors[window] for window in own], axis=0) if own else None for own in cut]


def unit_rows(given: Any, n_rows: int | None, what: str) -> np.ndarray:
    """Vectors from outside, checked and brought to length 1."""
    try:
        vectors = np.asarray(given.to_list() if hasattr(given, "to_list") else given, np.float64)  # a frame's column
    except (TypeError, ValueError):
        raise InputError(f"{what} must be rows of numbers, all of one length.") from None
    if vectors.ndim != 2 or not vectors.shape[1] or n_rows not in (None, len(vectors)):
        raise InputError(f"{what} must have a row of numbers for each text, but its shape is {vectors.shape}.")
    if not np.isfinite(vectors).all():
        raise InputError(f"{what} holds NaN or infinity. Give zeros for a text that has no vector.")
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)).astype(np.float32)


@contextmanager
def _sharing_out(network: Network, workers: Workers) -> Iterator[Workers]:
    """A batch goes to one thread, so that sums do not depend on their number. A user's object may not allow several."""
    if not isinstance(network, Pretrained):
        yield Workers(1)
        return
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield workers if network.on_processor else Workers(1)
    finally:
        torch.set_num_threads(before)


class Pretrained:
    """A sentence-transformers model, from a folder or from the Hugging Face hub. No code of the model's is run."""

    def __init__(self, name: str, may_download: bool) -> None:
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils import logging
        except ImportError:
            raise missing_extra("An encoder", "encoder") from None
        had_bars = logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            self._model = SentenceTransformer(name, trust_remote_code=False, local_files_only=not may_download)
            self.encode(["a"])  # which sets up the tokeniser, before threads share it
        except Exception as error:  # the hub, the network and the model's files each fail in their own way
            cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
            raise InputError(f"The encoder {name!r} could not be loaded {_remedy(name, cause, may_download)}") from None
        finally:
            if had_bars:
                logging.enable_progress_bar()
        self.on_processor = self._model.device.type == "cpu"

    def encode(self, texts: list[str], /) -> Any:
        return self._model.encode(texts, batch_size=_BATCH, show_progress_bar=False)


def _remedy(name: str, cause: str, may_download: bool) -> str:
    if may_download or Path(name).is_absolute():
        return (
            f"({cause}). Give a sentence-transformers model by its name, such as "
            "paraphrase-multilingual-MiniLM-L12-v2, or by its folder."
        )
    repository = name if "/" in name else f"sentence-transformers/{name}"
    return (
        "from this machine, and only a build that is given its name downloads one. If you trust it, fetch it with: "
        f"hf download -- {shlex.quote(repository)}"
    )


_loaded: dict[str, Pretrained] = {}  # the last that was asked for
_loading = threading.Lock()


def network_of(encoder: Any, *, may_download: bool = False) -> Network | None:
    """From a name, a folder or an object that can `encode`."""
    if isinstance(encoder, str | os.PathLike):
        name = os.path.expanduser(encoder)  # noqa: PTH111  (a Path would respell a name)
        with _loading:
            if name not in _loaded:
                _loaded.clear()
                _loaded[name] = Pretrained(name, may_download)
            return _loaded[name]
    if encoder is not None and not callable(getattr(encoder, "encode", None)):
        raise InputError("`encoder` is a model's name, its folder, or an object with `encode`. An array is `vectors`.")
    return encoder
