"""One number, as people write it. Text is matched against patterns and never evaluated."""

import re
import unicodedata
from fractions import Fraction

from poolquiz_solutions.exact import Number, ratio

LONGEST_NUMBER = 60
_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒", "-") | {"⁄": "/"})
_DECIMAL = re.compile(r"(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_FRACTION = re.compile(r"(?:([0-9]+) +)?([0-9]+) */ *([0-9]+)")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([,. '])[0-9]{2,3})*?([,. '])[0-9]{3}")


class Unreadable(ValueError):
    """The message gives the cause."""


def read_number(text: str, counts: bool = False) -> Number:
    """With `counts`, a whole number is expected, and so 1,025 and 1.025 are both 1025."""
    if len(text) > LONGEST_NUMBER:
        raise Unreadable("too long for a number")
    body = (
        unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅐-⅞])", " ", text)).translate(_SIGNS).strip()
    )
    sign = -1 if body.startswith("-") else 1
    body = body[1:].lstrip() if body.startswith(("-", "+")) else body
    if counts and _GROUPED.fullmatch(body):
        return sign * int(re.sub("[^0-9]", "", body))
    if _DECIMAL.fullmatch(body):
        return ratio(sign * Fraction(body.replace(",", ".")))
    if fraction := _FRACTION.fullmatch(body):
        whole, top, bottom = (int(digits or 0) for digits in fraction.groups())
        if not bottom:
            raise Unreadable("a fraction over zero")
        return ratio(sign * (whole * bottom + top), bottom)
    raise Unreadable("not a number")
