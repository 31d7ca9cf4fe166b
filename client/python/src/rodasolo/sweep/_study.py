"""The public interface of a study."""

import os
from pathlib import Path

from rodasolo._errors import InvalidInputError
from rodasolo.sweep._design import Design
from rodasolo.sweep._runner import with_root


class Study:
    """From `load_study`. Its length is its number of cases, which are numbered from 0.

    Attributes:
        path: Its file.
        title: The title of its plots.
    """

    def __init__(self, design: Design) -> None:
        self.path, self.title = design.path, design.title
        self._design = design

    def __len__(self) -> int:
        return len(self._design)

    def values(self, case: int) -> dict[str, str | int | float]:
        """Returns a case's inputs, by column of the table."""
        return self._design.values(self._checked(case))

    def scenario(self, case: int) -> str:
        """A case as a scenario file's text, which `rodasolo run` takes."""
        return with_root("", self._design.scenario(self._checked(case)))

    def _checked(self, case: int) -> int:
        if not 0 <= case < len(self):
            raise InvalidInputError(f"{self.path} has no case {case}; it has 0 to {len(self) - 1}")
        return case


def load_study(path: str | os.PathLike[str]) -> Study:
    """Reads a study's file, and checks its keys and those of its scenario."""
    return Study(Design(Path(path).expanduser()))
