"""Every fenced block of the manual is run, is part of a file that is run, or says why it is not."""

import re

import pytest
from manual import MARKS, PAGES, blocks
from reader import Reader, commands, first_missing
from support import ROOT


def run_shell(reader, block):
    for command in commands(block.text):
        reader.run(command)


def run_console(reader, block):
    entries = re.split(r"^\$ ", block.text, flags=re.MULTILINE)
    assert entries[0] == "", "it must start with a command"
    for entry in entries[1:]:
        command, *shown = entry.splitlines()
        printed = reader.run(command, fails=bool(block.marked("fails")))
        assert first_missing(shown, printed) is None, printed


def run_python(reader, block):
    reader.write("block.py", block.text)
    printed = reader.run("python block.py")
    assert first_missing(re.findall(r"print\(.*\)  # (.*)", block.text), printed) is None, printed


def run_scenario(reader, block):
    reader.write("block.yaml", block.text)
    assert re.search(r"^simulated \d", reader.run("rodasolo run block.yaml"), re.MULTILINE)


RUNNERS = {"sh": run_shell, "console": run_console, "python": run_python, "yaml": run_scenario}


def to_run(page):
    """The blocks to run, with each continuation appended to the block that it continues."""
    found = []
    for block in blocks(page):
        if block.marked("continues"):
            last = next(b for b in reversed(found) if b.language == block.language)
            last.text += block.text
        elif not block.marked("not run") and not block.marked("excerpt of"):
            found.append(block)
    return found


@pytest.mark.timeout(600)
@pytest.mark.parametrize("page", [page for page in PAGES if to_run(page)])
def test_a_page_can_be_followed_from_top_to_bottom(page, tmp_path):
    steps = to_run(page)
    with Reader(tmp_path) as reader:
        for i, block in enumerate(steps):
            print(block.where)
            for command in block.marked("given"):
                reader.run(command)
            for name in block.marked("file"):
                reader.write(name, block.text)
                assert any(name in later.text for later in steps[i + 1 :]), "nothing uses the file"
            if not block.marked("file"):
                RUNNERS[block.language](reader, block)


def test_every_block_is_run_or_says_why_not():
    problems = []
    for block in (block for page in PAGES for block in blocks(page)):
        problems += [f"{block.where}: unknown mark {m!r}" for m, _ in block.marks if m not in MARKS]
        reasons = block.marked("not run") + block.marked("excerpt of")
        if not all(reasons) or not (reasons or block.marked("file") or block.language in RUNNERS):
            problems.append(
                f"{block.where}: needs <!-- excerpt of: FILE --> or <!-- not run: WHY -->"
            )
    assert problems == []


def normalized(text):
    """The text without indentation, trailing comments or blank lines."""
    lines = (re.sub(r"\s+(#|//) .*", "", line.strip()) for line in text.splitlines())
    return "".join(f"\n{line}" for line in lines if line)


def test_every_excerpt_is_in_its_file():
    problems = []
    for block in (block for page in PAGES for block in blocks(page)):
        for name in block.marked("excerpt of"):
            rest = normalized((ROOT / name).read_text()) + "\n"
            for part in filter(None, re.split(r"\n(?:#|//) ….*", normalized(block.text))):
                if f"{part}\n" not in rest:
                    problems.append(f"{block.where}: {name} lacks{part}")
                rest = rest.partition(part)[2] or rest
    assert problems == []


@pytest.mark.parametrize(
    ("shown", "printed", "agrees"),
    [
        (["x 2.799 m", "end"], "start\n x   2.800 m\nmore\nend", True),
        (["in … s: … real time"], "in 0.012 s: 839× real time", True),
        (["x 2.799 m"], "x 2.9 m", False),
        (["x 0.5 m"], "x -0.5 m", False),
        (["600 steps"], "601 steps", False),
        (["True"], "False", False),
        (["one", "two"], "two\none", False),
    ],
)
def test_shown_output_is_compared_with_printed_output(shown, printed, agrees):
    assert (first_missing(shown, printed) is None) == agrees
