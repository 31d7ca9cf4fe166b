"""Stops spreadsheets from evaluating or converting text in a CSV, as the server's writer does."""

import re

_MONTHS = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    "|nov(ember)?|dec(ember)?"
)
# Text that starts with a letter, but that a spreadsheet reads as a boolean or a date.
_MISREAD = re.compile(rf"(true|false)\s*|({_MONTHS})[\s./-]*\d[\d\s.,:/-]*", re.IGNORECASE)


def escape_cell(text: str) -> str:
    """Prefixes text with ' if a spreadsheet would evaluate or convert it."""
    safe = not text or ((text[0].isalpha() or text[0] in "_[{") and not _MISREAD.fullmatch(text))
    return text if safe else f"'{text}"


def unescape_cell(cell: str) -> str:
    """Reverses `escape_cell`."""
    return cell.removeprefix("'")
