"""Runs a study, and writes its table and plots."""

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
from rodasolo.sweep._metrics import EVENTS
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
    """Runs the cases that are not yet in the output folder, and writes the table and plots.

    Args:
        study: A study, or the path of its file.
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
    reporter = Progress(progress)
    with contextlib.closing(Journal(folder, design.fingerprint(), reporter.log)) as journal:
        done = {
            n for n, each in journal.outcomes.items() if each.status == "ok" or not retry_failed
        }
        if cases := [case for case in range(len(design)) if case not in done]:
            pool = RayPool(ray, design.inputs.digests) if ray else LocalPool(workers)
            with contextlib.closing(pool):
                if not journal.outcomes:
                    _validate_values(design, pool)
                _run_cases(design, cases, pool, journal, reporter)

        results = tabulate(design, journal.outcomes)
        data = results.csv() if table == "csv" else results.parquet()
        results.files.append(journal.publish(f"results.{table}", data))
        if plots:
            _draw(design, results, journal, reporter)
        builds = {each.program for each in journal.outcomes.values()} - {""}
        if len(builds) > 1:
            reporter.log(
                "warning: several builds of rodasolo ran these cases, so results may differ"
            )
        elif not ray and builds - {program_digest()}:
            reporter.log(
                "warning: another build of rodasolo ran these cases, and this one's results may "
                "differ; to run them again, choose another folder with --out"
            )
        reporter.log(_summary(results))
    return results


def _validate_values(study: Design, pool: Pool) -> None:
    """Raises if the server rejects an axis's value, or if no scenario loads at all."""
    validation_jobs = list(study.validation_jobs())
    ended = {
        each.case: each for each in outcomes(pool, (job for job, _ in validation_jobs)) if each
    }
    errors = [each.error if each.status == "failed" else "" for _, each in sorted(ended.items())]
    for error, (_, locations) in zip(errors, validation_jobs, strict=True):
        if error.startswith(tuple(f"{location}: " for location in locations)):
            raise InvalidInputError(error)
    if all(errors):
        raise InvalidInputError(errors[0])


def _run_cases(
    study: Design, cases: list[int], pool: Pool, journal: Journal, reporter: Progress
) -> None:
    earlier = len(study) - len(cases)
    reporter.log(
        f"{study.title}: {len(study):,} cases" + f", {earlier:,} done before" * bool(earlier)
    )
    with reporter.counting(len(study), earlier) as count:
        for outcome in outcomes(pool, map(study.job, cases)):
            if outcome:
                study.inputs.check_unchanged()
                journal.add(outcome)
            count(outcome)


def _draw(study: Design, results: Table, journal: Journal, reporter: Progress) -> None:
    try:
        require("matplotlib", "plot")
    except MissingExtraError as error:
        reporter.log(f"no plots: {error}, and run the sweep again")
        return
    from rodasolo.sweep._plots import plot_study

    for name, figure in plot_study(study, results).items():
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=110)
        results.files.append(journal.publish(f"{name}.png", picture.getvalue()))


def _summary(results: Table) -> str:
    cases = results.columns["case"]
    statuses = Counter(dict(zip(cases, results.columns["status"], strict=True)).values())
    message = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    for event in EVENTS:
        hit = {case for case, cell in zip(cases, results.columns[event], strict=True) if cell}
        message += f"; {event} in {len(hit):,}" if hit else ""
    return message
