"""Reports the progress of a sweep."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Callable, Iterator
from typing import TextIO

from tqdm import tqdm

from rodasolo.sweep._runner import Outcome

_MAX_MESSAGES = 10  # Distinct warnings and errors of cases; the journal has all of them.
_LOG_INTERVAL = 10.0  # s between progress lines, where the stream is not a terminal.


class Progress:
    """A progress bar on a terminal, or a line every ten seconds in a log."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self._messages: set[str] = set()

    def log(self, message: str) -> None:
        """Prints a line above the bar."""
        if self._stream:
            tqdm.write(message, self._stream)
            self._stream.flush()

    @contextlib.contextmanager
    def counting(self, total: int, done: int) -> Iterator[Callable[[Outcome | None], None]]:
        """Yields a function that counts one outcome, or only refreshes the bar if given None."""
        is_terminal = bool(self._stream and self._stream.isatty())
        failed = 0

        def count(outcome: Outcome | None) -> None:
            nonlocal failed
            if outcome:
                self._log_problems(outcome)
                if outcome.status != "ok":
                    failed += 1
                    bar.set_postfix(failed=failed, refresh=False)
            if bar.update(1 if outcome else 0) and not is_terminal:
                self.log(str(bar))

        # A log gets whole lines from `count`, so tqdm's own redrawing goes to a scratch buffer.
        with tqdm(
            total=total,
            initial=done,
            unit="case",
            file=self._stream if is_terminal else io.StringIO(),
            mininterval=0.1 if is_terminal else _LOG_INTERVAL,
            miniters=0,
            leave=False,
        ) as bar:
            yield count

    def _log_problems(self, outcome: Outcome) -> None:
        messages = [f"warning: {warning}" for warning in outcome.warnings]
        if outcome.error:
            messages.append(f"case {outcome.case}: {outcome.error}")
        for message in messages:
            if len(self._messages) < _MAX_MESSAGES and message not in self._messages:
                self._messages.add(message)
                self.log(message)
