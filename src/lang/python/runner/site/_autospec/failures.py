"""Tells from an exception how and where a test failed."""

from __future__ import annotations

import dis
import linecache
import re
import traceback
from types import TracebackType
from typing import Any, Dict

from .session import Request, real

Failure = Dict[str, Any]

MAX_LINES, MAX_CHARACTERS = 20, 2000
TEST_CODE = re.compile(r"/(tests?|_?testing|test_?utils)(/|\.py$)|/(test_[^/]*|[^/]*_test|conftest)\.py$")
SIGNATURE = re.compile(r"\(\) (got an unexpected|got multiple values|got some positional|missing \d+ required|takes )")
MISSING_NAME = re.compile(r"^(partially initialized )?module .* has no attribute|does not have the attribute")
ASSERTION = re.compile(r"\s*(assert\b|self\.assert)")
ASSERTION_TYPES = {"AssertionError", "Failed", "DocTestFailure", "MultipleDoctestFailures"}
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def shorten(message: str) -> str:
    lines = COLOUR.sub("", message).strip().splitlines()
    kept = "\n".join(line.rstrip() for line in lines[:MAX_LINES] if line.strip())
    is_whole = len(lines) <= MAX_LINES and len(kept) <= MAX_CHARACTERS
    return kept if is_whole else kept[:MAX_CHARACTERS] + " …"


def steps(error: BaseException) -> list[TracebackType]:
    found, step = [], error.__traceback__
    while step:
        found.append(step)
        step = step.tb_next
    return found


def file_of(step: TracebackType) -> str:
    return real(step.tb_frame.f_code.co_filename)


def cause(error: Any) -> BaseException:
    """The exception that a group, or doctest's own exception, stands for."""
    inner = getattr(error, "exceptions", None) if "ExceptionGroup" in type(error).__name__ else None
    if type(error).__name__ == "MultipleDoctestFailures":
        inner = error.failures
    if type(error).__name__ == "UnexpectedException":
        inner = [error.exc_info[1]]
    found: BaseException = cause(inner[0]) if inner else error
    return found


def text_of(error: Any) -> str:
    name = type(error).__name__
    if name == "DocTestFailure":
        example = error.example
        return f"{example.source.strip()}: expected {example.want.strip()}, got {error.got.strip()}"
    if name == "FixtureLookupError":
        return f"fixture {error.argname!r} not found"
    if isinstance(error, SyntaxError):
        return f"{name}: {error.msg}"
    try:
        text = str(error)
    except Exception:  # noqa: BLE001 - a broken __str__ is the project's
        text = ""
    if text and isinstance(error, AssertionError):
        return text
    return f"{name}: {text}" if text else name


def did_not_load(error: BaseException, in_test: bool) -> bool:
    if isinstance(error, AttributeError):
        return bool(MISSING_NAME.search(str(error))) or (in_test and "'NoneType'" not in str(error))
    if isinstance(error, TypeError):
        return bool(SIGNATURE.search(str(error)))
    return isinstance(error, (ImportError, SyntaxError)) or type(error).__name__ in ("NameError", "FixtureLookupError")


def is_check(step: TracebackType) -> bool:
    """Whether test code stood at a `raise` or in an assertion."""
    code = step.tb_frame.f_code
    raises = step.tb_lasti >= 0 and code.co_code[step.tb_lasti] == dis.opmap["RAISE_VARARGS"]
    return raises or bool(ASSERTION.match(linecache.getline(code.co_filename, step.tb_lineno)))


def kind_of(error: BaseException, own: list[TracebackType], in_test: bool) -> str:
    """`own` are the steps of its traceback that lie in the project."""
    if did_not_load(error, in_test):
        return "not_loaded"
    is_assertion = any(kind.__name__ in ASSERTION_TYPES for kind in type(error).__mro__)
    is_checked = bool(own) and not own[-1].tb_next and is_check(own[-1])
    return "assertion" if in_test and (is_assertion or is_checked) else "crash"


def describe(raised: BaseException, request: Request, test_file: str = "") -> Failure:
    """`test_file` counts as test code, whatever its name."""

    def is_test(step: TracebackType) -> bool:
        return file_of(step) == test_file or bool(TEST_CODE.search(file_of(step)[len(request.root) :]))

    error = cause(raised)
    own = [step for step in steps(error) if request.holds(file_of(step))]
    in_test = not own or is_test(own[-1])
    failure: Failure = {"kind": kind_of(error, own, in_test), "message": shorten(text_of(error))}
    places = [step for step in own if file_of(step) == test_file] or [step for step in own if is_test(step)] or own[-1:]
    if places:
        failure.update(file=file_of(places[0]), line=places[0].tb_lineno)
    if failure["message"] == "AssertionError" and own:
        failure["message"] = linecache.getline(file_of(own[-1]), own[-1].tb_lineno).strip()
    if not in_test and places[0] is not own[-1]:
        failure["message"] += f" (raised at {file_of(own[-1])[len(request.root) + 1 :]}:{own[-1].tb_lineno})"
    return failure


def describe_load(error: BaseException, request: Request, file: str | None = None) -> Failure:
    """For a file that could not be imported. The place is where the import broke."""
    failure = {"kind": "not_loaded", "file": file, "message": shorten(text_of(error))}
    places = [(real(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((real(error.filename), error.lineno))
    return placed(failure, places, request)


def read_traceback(text: str, request: Request) -> Failure:
    """The same, where a runner kept only the printed traceback."""
    lines = text.strip().splitlines()
    indented = [index for index, line in enumerate(lines) if line.startswith("  ")]
    message = "\n".join(lines[indented[-1] + 1 :] if indented else lines) or lines[-1]
    places = [(real(file), int(line)) for file, line in re.findall(r'(?m)^  File "(.*)", line (\d+)', text)]
    return placed({"kind": "not_loaded", "message": shorten(message)}, places, request)


def placed(failure: Failure, places: list[Any], request: Request) -> Failure:
    for file, line in places:
        if request.holds(file):
            failure.update(file=file, line=line)
    return failure
