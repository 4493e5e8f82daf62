"""BigARTM on cached counts. Needs `bigartm10`, `protobuf<3.21`, `numpy<2`, `six` and `scipy`.

big_artm.py RESULT.npz THREADS TRAIN.npz TEST.npz LEVELS PASSES

Only fitting is timed. Each level is the library's default model: ten inner rounds, no regularisers.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import artm
import numpy as np
from scipy import sparse


def batches(matrix, name):
    with Path(f"{name}.vw").open("w") as file:
        for number, row in enumerate(matrix):
            terms = " ".join(f"w{term}:{count}" for term, count in zip(row.indices, row.data, strict=True))
            if terms:
                file.write(f"{number} {terms}\n")
    return artm.BatchVectorizer(data_path=f"{name}.vw", data_format="vowpal_wabbit", target_folder=name, batch_size=500)


def main(result, threads, train, test, levels, passes):
    train, test = sparse.load_npz(train), sparse.load_npz(test)
    everything = sparse.vstack([train, test]).tocsr()
    training, placing = batches(train, "train"), batches(everything, "all")
    model, fitted, seconds = artm.hARTM(num_processors=int(threads), seed=0), [], 0.0
    for n_topics in map(int, levels.split(",")):
        level = model.add_level(num_topics=n_topics)
        level.initialize(training.dictionary)
        began = time.perf_counter()
        level.fit_offline(training, num_collection_passes=int(passes))
        seconds += time.perf_counter() - began
        fitted.append(level)

    homes, placed = [], np.diff(everything.indptr) > 0
    for depth, level in enumerate(fitted):
        theta = level.transform(placing)
        shares = np.zeros((everything.shape[0], len(theta)))
        shares[np.flatnonzero(placed)[np.argsort(np.argsort(theta.columns.astype(int)))]] = theta.to_numpy().T
        if depth:
            parents = level.get_psi().to_numpy().argmax(axis=1)
            shares = np.where(parents == homes[-1][:, None], shares, -1)
        homes.append(np.where(placed & (shares.max(axis=1) >= 0), shares.argmax(axis=1), -1))
    phi = fitted[-1].get_phi()
    topic_term = np.zeros((phi.shape[1], train.shape[1]))
    topic_term[:, [int((term if isinstance(term, str) else term[-1])[1:]) for term in phi.index]] = phi.to_numpy().T
    np.savez(result, seconds=seconds, homes=np.array(homes).T, topic_term=topic_term)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # the library writes its logs and batches to the working folder
        main(*sys.argv[1:])
