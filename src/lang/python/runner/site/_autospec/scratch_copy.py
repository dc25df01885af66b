"""Makes Python import the scratch copy wherever an editable install points at the original."""

from __future__ import annotations

import os
import sys

from . import find_later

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

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = find_later(self, name, path, target)
        copy = self.moved(self.real(spec.origin)) if spec and spec.has_location and spec.origin else None
        if not copy:
            return spec
        if not os.path.exists(copy):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, copy)


def confine() -> None:
    redirect = Redirect()
    sys.path[:] = [redirect.moved(os.path.realpath(entry)) or entry for entry in sys.path]
    sys.meta_path.insert(1, redirect)
