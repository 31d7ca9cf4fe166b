"""Matplotlib helpers that all plots share."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def escape_math(name: object) -> str:
    """Escapes a user's name, so that Matplotlib does not parse it as a formula."""
    return str(name).replace("$", r"\$")


def add_legend(
    owner: Axes | Figure, handles: Sequence[Artist], names: Sequence[object], **style: Any
) -> None:
    """Adds a legend that keeps names with a leading underscore, which Matplotlib would drop."""
    legend = owner.legend(handles, ["name"] * len(names), frameon=False, **style)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(escape_math(name))


def style_axes(axes: Axes) -> None:
    """Adds a faint grid, and hides the top and right spines."""
    axes.grid(alpha=0.25)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
