"""Makes Python import the scratch copy wherever an install points at the original, or holds a twin of it."""

from __future__ import annotations

import os
import sys

from . import find_later
from .installed import are_twins, below_packages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

ORIGINAL = os.environ.get("AUTOSPEC_PYTHON_ORIGINAL", "")
COPY = os.environ.get("AUTOSPEC_PYTHON_COPY", "")


def is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


class Redirect:
    """Asks the finders after it, and moves what they find."""

    def __init__(self) -> None:
        homes = [os.path.realpath(home) for home in (sys.prefix, sys.base_prefix)]
        self.kept = [COPY] + [home for home in homes if not is_within(ORIGINAL, home)]
        self.real_folders: dict[str, str] = {}
        self.sources = source_folders()

    def moved(self, real: str) -> str | None:
        """The copy of a path in the project's source."""
        if not is_within(real, ORIGINAL) or "site-packages" in real or any(is_within(real, it) for it in self.kept):
            return None
        return COPY + real[len(ORIGINAL) :]

    def real(self, file: str) -> str:
        if os.path.islink(file):
            return os.path.realpath(file)
        folder, name = os.path.split(file)
        if folder not in self.real_folders:
            self.real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self.real_folders[folder], name)

    def moved_twin(self, file: str) -> str | None:
        """The copy of the source that a file was installed from, as by `pip install .`."""
        below = below_packages(file)
        if below and below.endswith(".py"):
            for folder in self.sources.get(below.partition(os.sep)[0], ()):
                if are_twins(file, os.path.join(ORIGINAL + folder, below)):
                    return os.path.join(COPY + folder, below)
        return None

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = find_later(self, name, path, target)
        if not spec or not spec.has_location or not spec.origin:
            return spec
        twin = self.moved_twin(spec.origin)
        copy = twin or self.moved(self.real(spec.origin))
        if not copy:
            return spec
        if not os.path.exists(copy):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        from importlib.util import spec_from_file_location

        moved = spec_from_file_location(name, copy)
        if twin and moved and moved.submodule_search_locations:
            # Only the installed package has what its build made.
            moved.submodule_search_locations.extend(spec.submodule_search_locations or ())
        return moved


def source_folders() -> dict[str, list[str]]:
    """By the name of a package or module, the folders near the command that have one. They are from the top."""
    cwd = os.getcwd()
    projects = {"", cwd[len(COPY) :]} if is_within(cwd, COPY) else {""}
    found: dict[str, list[str]] = {}
    for folder in sorted(project + inner for project in projects for inner in ("", "/src", "/lib")):
        for name in os.listdir(ORIGINAL + folder) if os.path.isdir(ORIGINAL + folder) else ():
            found.setdefault(name, []).append(folder)
    return found


def confine() -> None:
    redirect = Redirect()
    sys.path[:] = [redirect.moved(os.path.realpath(entry)) or entry for entry in sys.path]
    sys.meta_path.insert(1, redirect)
