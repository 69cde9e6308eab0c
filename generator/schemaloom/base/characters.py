"""Facts about characters that are the same on every version of Python.

Each Python brings a newer Unicode, so `str.isprintable` and `unicodedata` answer differently for
a new emoji, and output made with one version would fail `check` with another.
"""

import re
from unicodedata import ucd_3_2_0

_NONCHARACTERS = "".join(
    chr(plane << 16 | last) for plane in range(15) for last in (0xFFFE, 0xFFFF)
)
_HIDDEN = re.compile(
    r"[\x00-\x1f\x7f-\xa0\xad\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u1680\u180e"
    r"\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\uf8ff\ufdd0-\ufdef\ufeff\ufff0-\ufffb"
    r"\U000110bd\U000110cd\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    rf"\U000e0000-\U000e00ff\U000f0000-\U0010ffff{_NONCHARACTERS}]"
)
"""Controls, format characters, separators but the space, surrogates, and private use."""
_WIDE = (
    r"[\u1100-\u115f\u231a\u231b\u2329\u232a\u23e9-\u23ec\u23f0\u23f3\u25fd\u25fe\u2614\u2615"
    r"\u2648-\u2653\u267f\u2693\u26a1\u26aa\u26ab\u26bd\u26be\u26c4\u26c5\u26ce\u26d4\u26ea\u26f2"
    r"\u26f3\u26f5\u26fa\u26fd\u2705\u270a\u270b\u2728\u274c\u274e\u2753-\u2755\u2757\u2795-\u2797"
    r"\u27b0\u27bf\u2b1b\u2b1c\u2b50\u2b55\u2e80-\u303e\u3041-\u3247\u3250-\u4dbf\u4e00-\ua4c6"
    r"\ua960-\ua97c\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff60\uffe0-\uffe6"
    r"\U00016fe0-\U0001b2ff\U0001f004\U0001f0cf\U0001f18e\U0001f191-\U0001f19a"
    r"\U0001f200-\U0001f64f\U0001f680-\U0001f6ff\U0001f7e0-\U0001f7f0\U0001f90c-\U0001f9ff"
    r"\U0001fa70-\U0001faff\U00020000-\U0003fffd]"
)
"""East Asian characters and emoji, which formatters count as two columns."""

category = ucd_3_2_0.category
"""By Unicode 3.2, which every Python carries. A later character is `Cn`."""
combining = ucd_3_2_0.combining
normalize = ucd_3_2_0.normalize


def is_printable(text: str) -> bool:
    """Whether all of it can be seen. What Unicode has not assigned yet is taken to be visible."""
    return text.isprintable() if text.isascii() else not _HIDDEN.search(text)


def is_alphanumeric(char: str) -> bool:
    return category(char)[0] in "LN"


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if re.match(_WIDE, c) else 1 for c in text)
