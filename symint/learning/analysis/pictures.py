"""Saves a figure."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from symint.files import atomic_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def save_picture(figure: "Figure", path: Path) -> bytes:
    """Returns the PNG that it wrote."""
    figure.savefig(buffer := io.BytesIO(), format="png", dpi=90)
    with atomic_file(path) as temporary:
        temporary.write_bytes(buffer.getvalue())
    return buffer.getvalue()
