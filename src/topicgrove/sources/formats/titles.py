"""The title in a file's properties, which programs often fill in with something else."""

import re
from pathlib import PurePosixPath

_FILLED_IN = re.compile(
    r"microsoft (word|powerpoint) - .*|.*\.(docx?|pdf|dvi|tex|indd|qxd|rtf|odt|txt|pptx?|e?ps)"
    r"|(untitled|unknown|word document|document|powerpoint presentation|slide|sans titre|unbenannt)[ -]?\d*",
    re.IGNORECASE,
)


def real_title(title: str, file_name: str) -> str:
    """The title, unless it is a file's name or a placeholder."""
    title = title.strip("\0 \n")
    return "" if _FILLED_IN.fullmatch(title) or title == PurePosixPath(file_name).stem else title
