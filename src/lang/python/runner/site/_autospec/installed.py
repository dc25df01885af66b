"""Knows the project's own files where an installer has copied them."""

from __future__ import annotations

import os
from io import open_code


def below_packages(file: str) -> str | None:
    """The path of an installed file, from its folder of packages."""
    for folder in ("site-packages", "dist-packages"):
        _, found, below = file.rpartition(f"{os.sep}{folder}{os.sep}")
        if found:
            return below
    return None


def are_twins(first: str, second: str) -> bool:
    try:
        with open_code(first) as one, open_code(second) as other:
            return one.read() == other.read()
    except OSError:
        return False
