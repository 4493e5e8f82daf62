"""Scripts written without spaces (Chinese, Japanese, Thai, Lao, Khmer, Burmese), split by ICU's dictionaries."""

import re
import unicodedata

import numpy as np

_BLOCKS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"  # noqa: E501
UNSPACED = f"[{_BLOCKS}]"
_RUN = re.compile(UNSPACED + "+")


def holds_unspaced(codes: np.ndarray) -> bool:
    high = codes[codes >= ord(_BLOCKS[0])]
    return _RUN.search(high.tobytes().decode("utf-32-le")) is not None


def insert_spaces(text: str) -> str:
    return text if text.isascii() else _RUN.sub(_spaced, text)


def _spaced(run: re.Match[str]) -> str:
    from icu4py.breakers import WordBreaker

    return f" {' '.join(WordBreaker(unicodedata.normalize('NFC', run[0]), 'und'))} "
