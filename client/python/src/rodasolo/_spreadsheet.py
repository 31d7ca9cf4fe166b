"""Keeps text as text in a CSV file. server/tools/cli/csv_file.cc follows the same rule."""

import re

_MONTHS = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    "|nov(ember)?|dec(ember)?"
)
# Of text that starts with a letter, what a spreadsheet takes for a truth value or a date.
_MISREAD = re.compile(rf"(true|false)\s*|({_MONTHS})[\s./-]*\d[\d\s.,:/-]*", re.IGNORECASE)


def as_text(text: str) -> str:
    """With a ' in front, if a spreadsheet would run or convert it."""
    safe = not text or ((text[0].isalpha() or text[0] in "_[{") and not _MISREAD.fullmatch(text))
    return text if safe else f"'{text}"


def from_text(cell: str) -> str:
    """The text that `as_text` was given."""
    return cell.removeprefix("'")
