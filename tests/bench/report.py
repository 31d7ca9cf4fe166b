"""Each speed beside its baseline, from one run. docs/performance.md has the method.

usage: report.py BENCHMARK_PROGRAM [steps] [wire] [fleet] [growth] [contacts]
"""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import mujoco
import mujoco_loose_bodies
import mujoco_rocker_bogie as baseline
import numpy as np
import rocker_bogie

import rodasolo

SAND = Path(__file__).parents[2] / "examples/python/sand.py"
STEP_MICROS = 1e6 / 60
STEPS = {  # Each benchmark, and its label.
    "rays": "four rays",
    "spheres": "four spheres",
    "cylinders": "four cylinders",
    "given": "the baseline's rocker-bogie",
    "curiosity": "`curiosity`",
    "bekker": "four cylinders on `bekker`",
    "bekker_curiosity": "`curiosity` on `bekker`",
}


def counters(program, row, **environment):
    """One run of a row of the C++ benchmarks."""
    command = [program, f"--benchmark_filter=^{row}(/|$)", "--benchmark_format=json"]
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"{row} failed:\n{done.stdout}{done.stderr}")
    return json.loads(done.stdout)["benchmarks"][0]


def median_of(runs, name):
    return statistics.median(run[name] for run in runs)


def spread(values, digits):
    values = list(values)
    low, median, high = min(values), statistics.median(values), max(values)
    return f"{median:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def print_table(*rows):
    widths = [max(len(row[i]) for row in rows) for i in range(len(rows[0]))]
    print()
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |", flush=True)


@contextlib.contextmanager
def on_one_processor():
    """Pins the process, since a virtual machine's processors vary in speed independently."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def report_steps(program, repeats=9):
    circle = {"speed": baseline.SPEED, "yaw_rate": baseline.SPEED / baseline.TURN_RADIUS}
    rover = json.dumps(
        rocker_bogie.rover("cylinder") | {"commands": [circle]}, default=np.ndarray.tolist
    )
    runs = {row: [] for row in STEPS}
    with on_one_processor():
        units = [1e6 * baseline.step_cost()]
        for _ in range(repeats):
            for row, row_runs in runs.items():
                run = counters(program, f"step/{row}", RODASOLO_BENCH_ROVER=rover)
                if run["speed"] < 0.8 * (0.04 if "curiosity" in row else 1):
                    sys.exit(f"step/{row} drove at only {run['speed']:.3f} m/s")
                units.append(1e6 * baseline.step_cost())
                row_runs.append(run | {"in_u": run["mean_us"] / statistics.mean(units[-2:])})
    print(f"\nU, on MuJoCo {mujoco.__version__}: {spread(units, 1)} µs")
    table = [["On the hills", "In U", "Mean µs", "Median", "99th", "KiB", "Unconverged"]]
    for row, work in STEPS.items():
        ratios = [run["in_u"] for run in runs[row]]
        micros = [
            f"{median_of(runs[row], name):.1f}" for name in ("mean_us", "median_us", "p99_us")
        ]
        kib = f"{median_of(runs[row], 'kib'):.0f}"
        unconverged = f"{median_of(runs[row], 'misses'):.0f}"
        table.append([work, spread(ratios, 3), *micros, kib, unconverged])
    print_table(*table)


def time_calls(simulation, calls, steps):
    """µs a step, in each call."""
    micros = []
    for _ in range(calls):
        start = time.perf_counter()
        simulation.step(steps, speed=0.3)
        micros.append(1e6 * (time.perf_counter() - start) / steps)
    return micros


def report_python(repeats):
    with (
        rodasolo.launch() as server,
        rodasolo.Process([sys.executable, SAND, "127.0.0.1:0"]) as solver,
    ):
        sand = server.create({"soil": {"remote": {"address": solver.address}}})
        embedded = server.create({"soil": {"bekker": {}}})
        cases = [
            ("the cart on the example soil, 600 steps a call", sand, 1, 600),
            ("the same, a call for each step", sand, 600, 1),
            ("the cart on `bekker`, a call for each step", embedded, 600, 1),
        ]
        table = [["With Python", "× real time", "Median µs", "99th"]]
        for work, simulation, calls, steps in cases:
            simulation.step(120, speed=0.3)
            runs = [time_calls(simulation, calls, steps) for _ in range(repeats)]
            speedups = [STEP_MICROS / statistics.mean(run) for run in runs]
            median, tail = np.percentile(runs, [50, 99])
            tail_text = f"{tail:.0f}" if steps == 1 else ""
            table.append([work, spread(speedups, 0), f"{median:.0f}", tail_text])
    print_table(*table)


def report_wire(program, repeats=5):
    table = [["C++ solver", "× the echo", "Wire µs", "Echo", "Step", "Step's 99th"]]
    for row, work in [
        ("stream", "on a stream, the default"),
        ("no_spin", "the same with `--threads 1`"),
        ("dial_in", "dialled in"),
        ("unary", "by unary calls"),
    ]:
        runs = [counters(program, f"remote/{row}") for _ in range(repeats)]
        ratios = [run["wire_over_echo"] for run in runs]
        names = ("wire_us", "echo_us", "step_us", "step_p99_us")
        micros = [f"{median_of(runs, name):.0f}" for name in names]
        table.append([work, spread(ratios, 2), *micros])
    print_table(*table)
    report_python(repeats)


def report_fleet(program, repeats=3):
    head = ["1,000 rovers", "× one rover's cost", "Gain of two threads"]
    table = [[*head, "The machine's", "Median µs", "99th", "KiB"]]
    for probe in ("cylinder", "ray"):
        for row, where in [
            ("together", "one simulation"),
            ("apart_1", "a simulation each, 1 step a turn"),
            ("apart_6", "the same, 6 steps a turn"),
        ]:
            runs = [counters(program, f"fleet/{row}/{probe}") for _ in range(repeats)]
            costs = [run["median_us"] / run["alone_us"] for run in runs]
            gains = [run["median_us"] / run["two_threads_us"] for run in runs]
            table.append(
                [
                    f"{probe}s, {where}",
                    spread(costs, 2),
                    spread(gains, 2),
                    f"{statistics.median(r['alone_us'] / r['two_alone_us'] for r in runs):.2f}",
                    *(f"{median_of(runs, name):.1f}" for name in ("median_us", "p99_us")),
                    f"{median_of(runs, 'kib'):.0f}",
                ]
            )
    print_table(*table)


def report_growth(program, repeats=3):
    table = [["Ten times", "× the time a step", "µs", "× the memory", "KiB"]]
    for row, what in [
        ("wheels", "the wheels, 4 to 40, on the hills"),
        ("wheels_on_bekker", "the wheels, on level `bekker`"),
        ("map", "the map's nodes, on `bekker`"),
        ("distance", "the distance, 100 m to 1 km of ruts"),
        ("starts", "the rovers that start in turn on `bekker`, 10 to 100"),
    ]:
        runs = [counters(program, f"growth/{row}") for _ in range(repeats)]
        cells = [what]
        for unit in ("us", "kib"):
            cells.append(spread((run[f"large_{unit}"] / run[f"small_{unit}"] for run in runs), 1))
            cells.append(
                " to ".join(f"{median_of(runs, f'{n}_{unit}'):.0f}" for n in ("small", "large"))
            )
        table.append(cells)
    print_table(*table)


def step_times(runs):
    names = ("mean_us", "p99_us", "worst_us")
    return [f"{median_of(runs, name) / 1000:.2f}" for name in names]


def report_carts(program, repeats):
    table = [["Carts", "m/s", "Mean ms", "99th", "Worst", "Per cart, × one alone", "Unconverged"]]
    for count in (10, 30, 100):
        for speed in ("0.5", "1", "3"):
            runs = [counters(program, f"contacts/carts/{count}/{speed}") for _ in range(repeats)]
            alone = counters(program, f"contacts/carts/1/{speed}")["mean_us"]
            ratio = f"{median_of(runs, 'mean_us') / count / alone:.0f}"
            table.append([str(count), speed, *step_times(runs), ratio, f"{runs[0]['misses']:.0f}"])
    print_table(*table)


def compare_with_mujoco(program, rows, has_rover, has_blade):
    """Yields a table's row for each engine, with the medians over some rows of the benchmarks."""
    rover = rocker_bogie.rover("cylinder") | {"commands": [{"speed": baseline.SPEED}]}
    if has_blade:
        rover["chassis"]["colliders"] = [{"name": "blade", **mujoco_loose_bodies.BLADE}]
    given = json.dumps(rover, default=np.ndarray.tolist)
    runs = {"Rodasolo": [], "MuJoCo": [], "MuJoCo with sleep": []}
    for row in rows:
        own = counters(program, f"contacts/{row}", RODASOLO_BENCH_ROVER=given)
        scene = (json.loads(own["label"]), own["iterations"], has_rover, has_blade)
        runs["Rodasolo"].append(own)
        runs["MuJoCo"].append(mujoco_loose_bodies.run(*scene, sleeps=False))
        runs["MuJoCo with sleep"].append(mujoco_loose_bodies.run(*scene, sleeps=True))
    for engine, each in runs.items():
        means = spread((run["mean_us"] / 1000 for run in each), 2)
        work = [f"{median_of(each, 'moved'):.0f}", f"{median_of(each, 'x'):.1f}"]
        misses = f"{sum(run['misses'] for run in each):.0f}" if "misses" in each[0] else ""
        yield [engine, means, *step_times(each)[1:], *work, misses]


def report_loose_bodies(program, repeats):
    head = ["200 bodies", "Engine", "Mean ms", "99th", "Worst"]
    table = [[*head, "Moved", "Driven, m", "Unconverged"]]
    fields = [f"rocks/{seed}" for seed in range(5)]
    for work, *scene in [
        ("rocks", fields, True, False),
        ("rocks, with a blade", fields, True, True),
        ("a heap", ["heap"] * repeats, False, False),
    ]:
        table += [[work, *row] for row in compare_with_mujoco(program, *scene)]
    print_table(*table)


def report_contacts(program, repeats=3):
    with on_one_processor():
        report_carts(program, repeats)
        report_loose_bodies(program, repeats)


PARTS = {
    "steps": report_steps,
    "wire": report_wire,
    "fleet": report_fleet,
    "growth": report_growth,
    "contacts": report_contacts,
}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](sys.argv[1])
