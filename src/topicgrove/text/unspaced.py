"""Scripts written without spaces (Chinese, Japanese, Thai, Lao, Khmer, Burmese), split by ICU's dictionaries."""

import numpy as np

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
