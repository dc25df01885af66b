"""Follows the test runners of this process, and reports to the folder that `AUTOSPEC_PYTHON` names.

This module runs as every Python process starts, so it imports next to nothing. The others load on demand.
They have no `__file__`, and their code has no real file name, so that coverage.py never counts them.
"""

from __future__ import annotations

import marshal
import os
import sys
from importlib.machinery import ModuleSpec
from io import open_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

FOLDER = os.environ.get("AUTOSPEC_PYTHON", "")
# The modules of the runners, each with our module that attaches to it.
RUNNERS = {"_pytest.config": "pytest_runner", "unittest.main": "unittest_runner"}


class Importer:
    """Loads this package's modules, and attaches one to each runner as that is imported."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        loader: Any = self
        if name.startswith("_autospec."):
            return ModuleSpec(name, loader)
        if name not in RUNNERS or not FOLDER:
            return None
        spec = find_later(self, name, path, target)
        if spec and spec.loader:
            attach_after(spec.loader, name)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(own_code(module.__name__.partition(".")[2]), vars(module))  # noqa: S102

    def invalidate_caches(self) -> None:
        pass


def find_later(finder: Any, name: str, path: Any, target: Any) -> ModuleSpec | None:
    """What the finders after this one make of a module."""
    for later in sys.meta_path[sys.meta_path.index(finder) + 1 :]:
        spec = later.find_spec(name, path, target) if hasattr(later, "find_spec") else None
        if spec:
            return spec
    return None


def attach_after(loader: Any, name: str) -> None:
    load = loader.exec_module

    def load_and_attach(module: ModuleType) -> None:
        load(module)
        if module.__name__ == name:
            attempt(RUNNERS[name], "attach", module)

    loader.exec_module = load_and_attach


def own_code(name: str) -> CodeType:
    """The folder is named after its content, so a compiled module there is never stale."""
    source = os.path.join(__path__[0], name + ".py")
    compiled = f"{source}.{sys.implementation.cache_tag}.{sys.hexversion}"
    try:
        with open_code(compiled) as file:
            code: CodeType = marshal.loads(file.read())
    except (OSError, EOFError, ValueError):
        with open_code(source) as file:
            code = compile(file.read(), f"<autospec {name}>", "exec", dont_inherit=True)
        save(compiled, marshal.dumps(code))
    return code


def save(path: str, content: bytes) -> None:
    """Writes a file of a cache, whole or not at all."""
    draft = f"{path}.{os.getpid()}"
    try:
        with open(draft, "wb") as file:
            file.write(content)
        os.replace(draft, path)
    except OSError:
        pass


def attempt(module: str, function: str, *arguments: object) -> None:
    try:
        getattr(__import__(f"_autospec.{module}", fromlist=[function]), function)(*arguments)
    except Exception as error:  # noqa: BLE001 - no fault here may fail the command
        from .events import own_fault

        own_fault(error)


def hide_from_coverage(path: str) -> None:
    """A `.pth` file may have started coverage.py before `sitecustomize` ran."""
    measuring: Any = getattr(sys.modules.get("coverage"), "Coverage", None)
    collector = getattr(measuring and measuring.current(), "_collector", None)
    getattr(collector, "data", {}).pop(path, None)


def start(site_file: str) -> None:
    sys.meta_path.insert(0, Importer())
    hide_from_coverage(site_file)
    if os.environ.get("AUTOSPEC_PYTHON_COPY"):
        attempt("scratch_copy", "confine")
        attempt("compiled", "keep_modules")
    if FOLDER and os.path.exists(os.path.join(FOLDER, "lines")):
        attempt("lines", "watch")
    for name, module in RUNNERS.items():
        if FOLDER and name in sys.modules:
            attempt(module, "attach", sys.modules[name])
