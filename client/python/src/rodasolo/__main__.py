"""`python -m rodasolo`: runs sweeps, plots or exports runs, and expands xacro."""

from __future__ import annotations

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rodasolo._errors import InvalidInputError, RodasoloError
from rodasolo._files import read_file, write_atomically, write_error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_EXIT_SOME_CASES_FAILED = 3
_IMAGE_SUFFIXES = (".png", ".svg", ".pdf")


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status."""
    options = _parser().parse_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_, **__: _print_error(f"warning: {message}")
            status: int = options.run(options)
            return status
    except RodasoloError as error:
        _print_error(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        _print_error("\nstopped" + "; run the same command to resume" * (options.run is _sweep))
        return 128 + signal.SIGINT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m rodasolo",
        description="See docs/studies.md and docs/xacro.md.",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, summary: str) -> argparse.ArgumentParser:
        # An abbreviation that works today would break when a flag is added.
        each = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        each.set_defaults(run=run)
        return each

    sweep = command("sweep", _sweep, "run a study, or resume an interrupted one")
    sweep.add_argument("file", type=Path, metavar="STUDY")
    sweep.add_argument("--out", metavar="FOLDER", help="for the results (STUDY's stem + -results)")
    where = sweep.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, metavar="N", help="parallel cases (one per CPU)")
    where.add_argument(
        "--ray", nargs="?", const="auto", metavar="HOST:PORT", help="run on a Ray cluster"
    )
    sweep.add_argument(
        "--table", choices=["csv", "parquet"], default="csv", help="its format (csv)"
    )
    sweep.add_argument("--no-plots", action="store_true", help="write the table alone")
    sweep.add_argument("--retry-failed", action="store_true", help="run the failed cases again")
    sweep.add_argument("--case", type=int, metavar="N", help="only print this case's scenario")

    plot = command("plot", _plot, "draw a recording, or a run's CSV")
    plot.add_argument("file", type=Path, metavar="RUN")
    plot.add_argument("--rover", default=0, metavar="NAME", help="the one to draw (the first)")
    curves = command("curves", _curves, "draw what `rodasolo rig` or `rodasolo slope` wrote")
    curves.add_argument("files", nargs="+", type=Path, metavar="CSV")
    curves.add_argument(
        "--measured", nargs="+", type=Path, default=[], metavar="CSV", help="to draw as points"
    )
    curves.add_argument("--title", default="", help="for the whole figure")
    export = command("export", _export, "turn a recording into MCAP, for Foxglove")
    export.add_argument("file", type=Path, metavar="RECORDING")
    image = ".png; or .svg or .pdf"
    for each, suffix in [(plot, image), (curves, image), (export, ".mcap")]:
        each.add_argument(
            "--out", type=Path, metavar="FILE", help=f"(the same name, with {suffix})"
        )
        each.add_argument("--force", action="store_true", help="replace that file if it exists")

    xacro = command(
        "xacro", _xacro, "write a xacro file as plain URDF with its meshes, for a server"
    )
    xacro.add_argument("file", type=Path, metavar="FILE")
    xacro.add_argument("arguments", nargs="*", metavar="NAME:=VALUE", help="as in xacro_args")
    for flag, value, key in [
        ("--package-paths", "FOLDER,...", "package_paths"),
        ("--skip-packages", "NAME,...", "skip_packages"),
    ]:
        xacro.add_argument(
            flag,
            action="extend",
            type=lambda text: text.split(","),
            default=[],
            metavar=value,
            help=f"as in {key}",
        )
    xacro.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for the files")
    xacro.add_argument("--force", action="store_true", help="replace files that exist")
    return parser


def _xacro(options: argparse.Namespace) -> int:
    from rodasolo._client.file_references import description_bundle
    from rodasolo._urdf.description import Request, read_description

    pairs = [
        (name.removesuffix(":"), value)
        for name, _, value in (each.partition("=") for each in options.arguments)
    ]
    if bare := [each for each in options.arguments if "=" not in each]:
        raise InvalidInputError(f"{bare[0]} has no value; write an argument as NAME:=VALUE")
    file = options.file.expanduser().parent.resolve() / options.file.name
    read_file(file)  # It says why a file cannot be read.
    folders = tuple(Path(folder).expanduser().resolve() for folder in options.package_paths)
    robot = read_description(Request(file, tuple(pairs), folders, tuple(options.skip_packages)))
    for warning in robot.warnings:
        _print_error(f"warning: {warning}")

    name = file.name.removesuffix(".xacro").removesuffix(".urdf") + ".urdf"
    bundle = description_bundle(robot, file)
    top = os.path.commonpath([path.parent for path in bundle.paths[1:]] or [file])
    files = bundle.named(lambda p: name if p == file else f"meshes/{p.relative_to(top).as_posix()}")
    out = options.out.expanduser()
    for each in files:
        if (out / each).resolve() in map(Path.resolve, (*robot.sources, file)):
            raise InvalidInputError(f"{out / each} is an input file; choose another --out")
        if (out / each).exists() and not options.force:
            raise InvalidInputError(f"{out / each} exists; choose another --out, or add --force")
    for each, content in files.items():
        try:
            (out / each).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise write_error(out / each, error) from None
        write_atomically(
            out / each, [content if isinstance(content, bytes) else read_file(content)]
        )
    print(out / name)
    return 0


def _sweep(options: argparse.Namespace) -> int:
    from rodasolo.sweep import load_study, run_study

    study = load_study(options.file)
    if options.case is not None:
        print(study.scenario(options.case), end="")
        return 0
    table = run_study(
        study,
        options.out,
        workers=options.workers,
        ray=options.ray,
        table=options.table,
        plots=not options.no_plots,
        retry_failed=options.retry_failed,
        progress=sys.stderr,
    )
    print(*table.files, sep="\n")
    return 0 if set(table.columns["status"]) == {"ok"} else _EXIT_SOME_CASES_FAILED


def _plot(options: argparse.Namespace) -> int:
    from rodasolo.plot import plot_file

    return _draw(options, [options.file], lambda: plot_file(options.file, rover=options.rover))


def _curves(options: argparse.Namespace) -> int:
    from rodasolo.plot import plot_rig, plot_slope, read_table

    def draw() -> Figure:
        curves, measured = (
            {str(path).removesuffix(".csv"): read_table(path) for path in paths}
            for paths in (options.files, options.measured)
        )
        if any("slope_deg" in table for table in curves.values()):
            return plot_slope(curves, title=options.title)
        return plot_rig(curves, measured, title=options.title)

    return _draw(options, [*options.files, *options.measured], draw)


def _draw(options: argparse.Namespace, sources: list[Path], draw: Callable[[], Figure]) -> int:
    out, image = _output_path(options, sources, ".png"), io.BytesIO()
    if (suffix := out.suffix.lower()) not in _IMAGE_SUFFIXES:
        raise InvalidInputError(f"--out is {out}; it must end in {' or '.join(_IMAGE_SUFFIXES)}")
    draw().savefig(image, format=suffix[1:])
    write_atomically(out, [image.getvalue()])
    print(out)
    return 0


def _export(options: argparse.Namespace) -> int:
    from rodasolo.export import export_mcap

    export_mcap(options.file, out := _output_path(options, [options.file], ".mcap"))
    print(out)
    return 0


def _output_path(options: argparse.Namespace, sources: list[Path], suffix: str) -> Path:
    sources = [source.expanduser() for source in sources]
    out: Path = (options.out or sources[0].parent / (sources[0].stem + suffix)).expanduser()
    if out.exists() and any(source.exists() and out.samefile(source) for source in sources):
        raise InvalidInputError(f"{out} is the input file; choose another with --out")
    if out.exists() and not options.force:
        raise InvalidInputError(f"{out} exists; choose another with --out, or add --force")
    return out


def _print_error(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
