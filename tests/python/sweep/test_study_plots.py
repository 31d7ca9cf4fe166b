"""Which plots a study gets, and what they show. The results here are made up, so they are known."""

import io
import re

import numpy as np
import pytest
from pytest import approx

from rodasolo.sweep import Table, load_study
from rodasolo.sweep._metrics import METRICS
from rodasolo.sweep._plots import plot_study


@pytest.fixture
def plots(tmp_path):
    def draw(text, **results):
        (tmp_path / "study.yaml").write_text(text)
        study = load_study(tmp_path / "study.yaml")
        rows = [study.values(case) for case in range(len(study))]
        usual = dict.fromkeys(METRICS, 0) | {"rover": "cart", "status": "ok"}
        rows = [row | usual | {name: law(row) for name, law in results.items()} for row in rows]
        figures = plot_study(
            study._design, Table({name: [row[name] for row in rows] for name in rows[0]})
        )
        for name, figure in figures.items():
            figure.savefig(tmp_path / f"{name}.png", dpi=60)
        return figures

    return draw


def test_the_axis_with_most_values_is_x_and_names_are_drawn_as_written(plots):
    (figure,) = plots(
        r"""
title: $\bad$
grid:
  $\kind$: {variants: {_under: , $\oops$: }}
  rate: [40, 10, 20]
""",
        distance=lambda row: row["rate"] * (1 if row["$\\kind$"] == "_under" else 2),
    ).values()
    (axes,) = figure.axes
    assert [line.get_xydata().tolist() for line in axes.lines] == [
        [[10, 10], [20, 20], [40, 40]],
        [[10, 20], [20, 40], [40, 80]],
    ]
    figure.savefig(picture := io.StringIO(), format="svg")
    for name in ("_under", r"$\oops$"):
        assert f"<!-- {name} -->" in picture.getvalue()


def test_two_long_axes_make_a_heat_map_for_each_value_of_a_third(plots):
    figure = plots(
        """
grid:
  gravity: {from: 1, to: 11, step: 1}
  rate: {from: 10, to: 120, step: 10}
  coupling: [implicit, explicit]
""",
        distance=lambda row: row["rate"] + row["gravity"],
        status=lambda row: "failed" if row["case"] == 0 else "ok",
    )["grid"]
    first, second = (axes.collections[0].get_array() for axes in figure.axes[:2])
    assert np.array_equal(second, np.add.outer(range(1, 12), range(10, 121, 10)))
    assert np.argwhere(first.mask).tolist() == [[0, 0]]
    assert re.search(r"264\b.*\b1\b.*failed", figure.get_suptitle())


def test_a_proportion_has_wilsons_interval_and_a_seed_is_not_an_axis(plots):
    figure = plots(
        """
samples: 263
random:
  terrain.generated.seed: {integers: [0, 1000]}
  gravity: {uniform: [1, 9]}
  coupling: {choice: [implicit, explicit]}
""",
        stuck=lambda row: int(row["sample"] < 81),
        mean_slip=lambda row: 1 + 1e-16 * row["sample"],
    )["random"]
    assert [axes.get_xlabel() for axes in figure.axes[:3]] == ["", "gravity, m/s²", "coupling"]
    # The shares p at which 81 of 263 lies 1.96 deviations from the mean.
    ends = np.roots([263 + 1.96**2, -2 * 81 - 1.96**2, 81**2 / 263])
    assert figure.axes[0].collections[0].get_segments()[0][:, 1] == approx(100 * np.sort(ends))


def test_a_study_in_which_all_failed_has_no_plot(plots):
    assert plots("grid: {rate: [1, 2]}\nplot: [distance]", status=lambda _: "failed") == {}
