"""A sweep, from its study to its table."""

from __future__ import annotations

import contextlib
import io
import os
from collections import Counter
from pathlib import Path
from typing import Literal, TextIO

from rodasolo._errors import InvalidInputError
from rodasolo._extras import MissingExtraError, require
from rodasolo.sweep._design import Design
from rodasolo.sweep._journal import Journal
from rodasolo.sweep._local import LocalPool
from rodasolo.sweep._measures import EVENTS
from rodasolo.sweep._pool import Pool, outcomes
from rodasolo.sweep._progress import Progress
from rodasolo.sweep._ray import RayPool
from rodasolo.sweep._runner import program_digest
from rodasolo.sweep._study import Study, load_study
from rodasolo.sweep._table import Table, tabulate


def run_study(
    study: Study | str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    table: Literal["csv", "parquet"] = "csv",
    plots: bool = True,
    retry_failed: bool = False,
    progress: TextIO | None = None,
) -> Table:
    """Runs the cases that its folder lacks, and writes the table and the plots there.

    Args:
        study: Or its file.
        out: Its folder. None: the file's stem and "-results", in the working folder.
        workers: How many cases run at once on this machine. None: one for each processor.
        ray: In place of this machine, the Ray cluster whose head is at HOST:PORT, or "auto".
        table: Its format.
        plots: Whether to draw them.
        retry_failed: Runs again the cases that failed, crashed or timed out.
        progress: Where to show it, such as `sys.stderr`.
    """
    design = (study if isinstance(study, Study) else load_study(study))._design
    if table not in ("csv", "parquet"):
        raise InvalidInputError(f"table is {table!r}; it must be csv or parquet")
    if workers is not None and (workers < 1 or ray):
        raise InvalidInputError("workers must be at least 1, and a Ray cluster sets its own")
    if table == "parquet":
        require("pyarrow", "parquet")
    folder = Path(out or f"{design.path.stem}-results").expanduser()
    shown = Progress(progress)
    with contextlib.closing(Journal(folder, design.fingerprint(), shown.log)) as journal:
        done = {
            n for n, each in journal.outcomes.items() if each.status == "ok" or not retry_failed
        }
        if cases := [case for case in range(len(design)) if case not in done]:
            pool = RayPool(ray, design.inputs.digests) if ray else LocalPool(workers)
            with contextlib.closing(pool):
                if not journal.outcomes:
                    _try_values(design, pool)
                _run_cases(design, cases, pool, journal, shown)

        results = tabulate(design, journal.outcomes)
        data = results.csv() if table == "csv" else results.parquet()
        results.files.append(journal.publish(f"results.{table}", data))
        if plots:
            _draw(design, results, journal, shown)
        builds = {each.program for each in journal.outcomes.values()} - {""}
        if len(builds) > 1:
            shown.log("warning: several builds of rodasolo ran these cases, and theirs may differ")
        elif not ray and builds - {program_digest()}:
            shown.log(
                "warning: another build of rodasolo ran these cases, and this one's results may "
                "differ; to run them again, choose another folder with --out"
            )
        shown.log(_summary(results))
    return results


def _try_values(study: Design, pool: Pool) -> None:
    """Refuses a value that the server finds fault with, and a study in which nothing loads."""
    trials = list(study.trials())
    ended = {each.case: each for each in outcomes(pool, (job for job, _ in trials)) if each}
    errors = [each.error if each.status == "failed" else "" for _, each in sorted(ended.items())]
    for error, (_, places) in zip(errors, trials, strict=True):
        if error.startswith(tuple(f"{place}: " for place in places)):
            raise InvalidInputError(error)
    if all(errors):
        raise InvalidInputError(errors[0])


def _run_cases(
    study: Design, cases: list[int], pool: Pool, journal: Journal, shown: Progress
) -> None:
    earlier = len(study) - len(cases)
    shown.log(f"{study.title}: {len(study):,} cases" + f", {earlier:,} done before" * bool(earlier))
    with shown.counting(len(study), earlier) as count:
        for outcome in outcomes(pool, map(study.job, cases)):
            if outcome:
                study.inputs.check_unchanged()
                journal.add(outcome)
            count(outcome)


def _draw(study: Design, results: Table, journal: Journal, shown: Progress) -> None:
    try:
        require("matplotlib", "plot")
    except MissingExtraError as error:
        shown.log(f"no plots: {error}, and run the sweep again")
        return
    from rodasolo.sweep._plots import plot_study

    for name, figure in plot_study(study, results).items():
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=110)
        results.files.append(journal.publish(f"{name}.png", picture.getvalue()))


def _summary(results: Table) -> str:
    cases = results.columns["case"]
    statuses = Counter(dict(zip(cases, results.columns["status"], strict=True)).values())
    words = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    for event in EVENTS:
        hit = {case for case, cell in zip(cases, results.columns[event], strict=True) if cell}
        words += f"; {event} in {len(hit):,}" if hit else ""
    return words
