"""The two ways to get a grove."""

import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from topicgrove.grove.grove import Grove
from topicgrove.grove.settings import Settings
from topicgrove.progress import show_progress, someone_watches
from topicgrove.store.snapshot import Snapshot

if TYPE_CHECKING:
    from topicgrove.models.base import TopicModel


def build(
    sources: Any,
    *,
    levels: Sequence[int] | int | None = None,
    model: "str | TopicModel" = "hartm",
    weights: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    outline: str | PathLike[str] | Mapping[str, Any] | None = None,
    concatenate: bool = False,
    output: str | PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool | None = None,
    **options: Any,
) -> Grove:
    """Build a grove from texts, a pandas or Polars frame, or paths of files and folders.

    Parameters
    ----------
    levels
        The total number of topics at each level (for HDP and nHDP, the most). By default it follows the collection.
    model
        "hartm", "nhdp", "hdp", "lda", "plsa" or "artm"; or a configured estimator, which is left unchanged.
    weights, seed, threads
        Term weights ("one", "idf", "pmi"), the random seed and the number of cores. Where given they override the
        model's own, whose defaults are "one", 0 and all.
    outline
        Topics that the grove should have: a text file, or a mapping from names to seed words or further mappings.
    concatenate
        Treat all sources alike, even where a large one will swamp a small one.
    output, overwrite
        Build straight into this folder, which also lets an interrupted build resume. Without it the grove lives in
        a temporary folder until it is saved.
    progress
        Whether to draw progress bars. By default they appear in a terminal or a notebook.
    options
        Any reading, text or pruning flag of `topicgrove build`, such as `text_column="body"` or `language="fr"`.
    """
    from topicgrove.grove.building import build_grove
    from topicgrove.grove.steering.outline import wishes_of
    from topicgrove.models.registry import configured
    from topicgrove.store.change import replacing

    settings = Settings.of(**options)
    estimator = configured(model, levels, weights=weights, random_state=seed, n_jobs=threads)
    wishes = [] if outline is None else wishes_of(outline)
    shown = someone_watches() if progress is None else progress
    with ExitStack() as stack:
        if output is None:
            output = Path(
                stack.enter_context(TemporaryDirectory(prefix="topicgrove-", ignore_cleanup_errors=True)), "grove"
            )
        with show_progress(shown), replacing(Path(output), overwrite=overwrite) as change:
            snapshot = build_grove(change, sources, estimator, settings, wishes, concatenate)
        grove = Grove(snapshot, estimator.n_jobs)
        weakref.finalize(grove, stack.pop_all().close)
    return grove


def open(path: str | PathLike[str], *, threads: int | None = None) -> Grove:
    """Open a saved grove. It stays as it was when opened, whatever others do to the folder afterwards."""
    return Grove(Snapshot.open(Path(path).expanduser()), threads)
