"""Scripts written without spaces (Chinese, Japanese, Thai, Lao, Khmer, Burmese), split by ICU's dictionaries."""

import numpy as np

from topicgrove.jit import kernel

_BLOCKS = (
    (0x0E00, 0x0EFF),  # Thai and Lao
    (0x1000, 0x109F),  # Burmese
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x3007),
    (0x3041, 0x30FF),  # kana
    (0x3400, 0x9FFF),  # Han
    (0xF900, 0xFAFF),
    (0xFF66, 0xFF9F),
    (0x20000, 0x323AF),
)
_EDGES = (np.array(_BLOCKS) + np.array([0, 1])).ravel()
_SPACE = ord(" ")
UNSPACED = "[" + "".join(f"{chr(first)}-{chr(last)}" for first, last in _BLOCKS) + "]"


def missing_spaces(codes: np.ndarray) -> np.ndarray:
    """The positions in `codes` before which a space would set off the words of such scripts."""
    high = np.flatnonzero(codes >= _BLOCKS[0][0])
    inside = high[np.searchsorted(_EDGES, codes[high], "right") % 2 == 1]
    if not len(inside):
        return inside
    from icu4py.breakers import WordBreaker

    text = codes[inside].tobytes().decode("utf-32-le")
    firsts = np.flatnonzero(np.diff(inside, prepend=-2) > 1)
    spaces = []
    for first, last, position in zip(
        firsts.tolist(), [*firsts[1:].tolist(), len(text)], inside[firsts].tolist(), strict=True
    ):
        spaces.append(position)
        for word in WordBreaker(text[first:last], "und"):
            spaces.append(spaces[-1] + len(word))
    return np.array(spaces)


def with_spaces(codes: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """As `np.insert`, which takes several times as long."""
    spaced = np.empty(len(codes) + len(positions), np.uint32)
    _spread(codes, np.concatenate([[0], positions, [len(codes)]]), spaced)
    spaced.flags.writeable = False  # as `codes` is, so that the splitter is compiled once
    return spaced


@kernel
def _spread(codes: np.ndarray, cuts: np.ndarray, spaced: np.ndarray) -> None:
    for run in range(len(cuts) - 1):
        source, target = codes[cuts[run] : cuts[run + 1]], spaced[cuts[run] + run :]
        for i in range(len(source)):
            target[i] = source[i]
        if len(target) > len(source):
            target[len(source)] = _SPACE
