"""Feeds a server of its own with damaged requests and files, for a set time.

Each case depends only on the seed and its number, so `--seed S --case N` runs one again.
"""

import argparse
import collections
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

import call_cases
import file_cases
import frame_cases
from target import METHODS, FindingError, Target

KINDS = {**call_cases.KINDS, **file_cases.KINDS, **frame_cases.KINDS}
FINDINGS_FOLDER = Path(__file__).resolve().parents[2] / "build/fuzz"


def run_case(target, seed, number, kinds):
    """The case's kind, and whether it found something."""
    rng = random.Random(f"{seed}/{number}")
    (kind,) = rng.choices(list(KINDS), [weight for weight, _ in KINDS.values()])
    if kinds and kind not in kinds:
        return None, False
    try:
        with target.case(kind):
            KINDS[kind][1](target, rng)
    except FindingError as finding:
        folder = FINDINGS_FOLDER / f"{seed}-{number}"
        target.save_finding(folder, finding)
        print(f"FOUND by --seed {seed} --case {number} ({kind}): {finding.headline}")
        print(f"      its input is in {folder}", flush=True)
        target.restart()
        return kind, True
    return kind, False


def report(target, cases):
    print(f"{'kind':<14}{'cases':>7}{'accepted':>10}{'refused':>9}")
    for kind, count in sorted(cases.items()):
        taken, refused = (target.outcomes[kind, ok] for ok in (True, False))
        print(f"{kind:<14}{count:>7}{taken:>10}{refused:>9}")
    missed = sorted(set(METHODS) - set(target.calls))
    print(f"{sum(target.calls.values())} calls; not called: {', '.join(missed) or 'none'}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--seconds", type=float, default=240)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--case", type=int, action="append", help="run only this one")
    parser.add_argument("--kind", choices=KINDS, action="append", help="run only these")
    options = parser.parse_args()
    print(f"seed {options.seed}", flush=True)

    cases, findings = collections.Counter(), 0
    scratch = Path(tempfile.mkdtemp(prefix="rodasolo-fuzz-"))
    target = Target(options.binary.resolve(), scratch)
    try:
        if not options.case:
            file_cases.check_seeds(target)
        end = time.monotonic() + options.seconds
        for number in options.case or range(sys.maxsize):
            if time.monotonic() > end:
                break
            kind, found = run_case(target, options.seed, number, options.kind)
            cases.update([kind] if kind else [])
            findings += found
        target.stop()
    except FindingError as finding:
        print(f"FOUND outside any case, with --seed {options.seed}:\n{finding}")
        findings += 1
    finally:
        target.kill()
        shutil.rmtree(scratch)
    report(target, cases)
    print(f"seed {options.seed}: {cases.total()} cases, {findings} findings")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
