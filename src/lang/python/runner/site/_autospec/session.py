"""What the runners share: the request, the names of tests, and which runner speaks for this process."""

from __future__ import annotations

import functools
import inspect
import json
import linecache
import os
from typing import Any, NamedTuple

from . import FOLDER

# Set while tests load and run. A runner that a test starts is part of that test, and reports no results.
INSIDE = "AUTOSPEC_INSIDE_TEST"


class TestId(NamedTuple):
    file: str
    name: str


class Request:
    def __init__(self) -> None:
        with open(os.path.join(FOLDER, "request.json"), encoding="utf-8") as file:
            asked = json.load(file)
        self.root: str = asked["root"]
        self.coverage: list[str] | None = asked["coverage"]
        self.stop_at_first_failure: bool = asked["stop_at_first_failure"]
        self.only = None if asked["only"] is None else self.tests(asked["only"])
        self.plan = os.environ.get("AUTOSPEC_PYTHON_MUTANTS")

    def tests(self, listed: list[dict[str, str]]) -> list[TestId]:
        return [TestId(os.path.join(self.root, test["file"]), test["name"]) for test in listed]

    def holds(self, path: str) -> bool:
        """Whether the file is the project's own."""
        return path.startswith(self.root + os.sep) and "site-packages" not in path[len(self.root) :]


class Process:
    busy = False

    def claim(self) -> Request | None:
        """The request, unless this runner was started by a test or the run is over."""
        if self.busy or os.environ.get(INSIDE) or not os.path.isdir(FOLDER):
            return None
        self.busy = True
        return Request()

    def enter_tests(self) -> None:
        os.environ[INSIDE] = "1"

    def release(self) -> None:
        self.busy = False
        os.environ[INSIDE] = ""


process = Process()


@functools.lru_cache(maxsize=None)
def real(path: str) -> str:
    return path if path.startswith("<") else os.path.realpath(path)


def definition(function: Any) -> tuple[str, int] | None:
    """The file of a test function, and the line of its `def`."""
    code = getattr(inspect.unwrap(function), "__code__", None) if function else None
    return code and def_line(code.co_filename, code.co_firstlineno, code.co_name)


@functools.lru_cache(maxsize=None)
def def_line(file: str, first_line: int, name: str) -> tuple[str, int]:
    lines = linecache.getlines(file)
    numbers = range(first_line, len(lines) + 1) if name.isidentifier() else ()
    starts = (number for number in numbers if lines[number - 1].lstrip().startswith(("def ", "async def ")))
    return real(file), next(starts, first_line)
