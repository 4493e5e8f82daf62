"""Numbers as people type them into cells: `1,234.5`, `1 234,5`, `1.2E+03`."""

import re
import unicodedata
from decimal import Decimal

DECIMAL_MARKS = ".,"
# No leading zero or plus, and no more than 15 digits: those are codes and telephone numbers.
_SPELLINGS = {
    mark: re.compile(
        rf"(?P<whole>-?(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+))"
        rf"(?:[{mark}](?P<fraction>[0-9]+))?(?P<exponent>[eE][-+][0-9]{{2}})?"
    )
    for mark, grouping in ((".", ","), (",", ". "))
}


def parse_number(text: str, mark: str) -> int | float | None:
    """The number that a text spells with this decimal mark, if a float or int holds all its digits."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    found = _SPELLINGS[mark].fullmatch(text)
    if not found:
        return None
    whole = found["whole"].replace(".", "").replace(",", "").replace(" ", "")
    if len(whole.lstrip("-")) > 15:
        return None
    if not (found["fraction"] or found["exponent"]):
        return int(whole)
    plain = f"{whole}.{found['fraction'] or 0}{found['exponent'] or ''}"
    return float(plain) if len(plain) <= 16 or Decimal(repr(float(plain))) == Decimal(plain) else None
