"""Records which test executes which statement of the wanted files.

Python 3.12 tells through `sys.monitoring`. Before that, a file gets probes as it is imported, which costs
little and leaves the tracer to coverage.py. Only a file that is run in another way needs the tracer.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from io import open_code

from . import FOLDER
from .events import emit, shield
from .installed import are_twins, below_packages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Iterable, Sequence

    from .statements import Statements

# Tells a subprocess the file and name of the test that started it.
CURRENT = "AUTOSPEC_PYTHON_TEST"
# A statement's key is its line, plus this much for each file up to its own.
FILE_STEP = 1 << 24
# Python reserves 0, 1, 2 and 5 for debuggers, coverage.py, profilers and optimizers.
FREE_TOOLS = (4, 3)


class Hits(dict):  # type: ignore[type-arg]
    """The keys of the statements that ran. A probe only looks its key up, which is quick from the second time."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    # Without a runner to gather them, each is reported at once: such a process may be killed at any time.
    report: Any = None

    def __missing__(self, key: int) -> None:
        self[key] = None
        if self.report:
            self.report(key)

    def __reduce__(self) -> tuple[Any, ...]:
        # Code that is sent to another machine must run there without this package.
        import collections

        return collections.defaultdict, (int,)


class Recorder:
    def __init__(self) -> None:
        self.files: list[str] = []
        self.positions: dict[str, int | None] = {}
        self.names: set[str] = set()
        self.parsed: dict[int, Statements | None] = {}
        self.hits = Hits()
        self.tests_by_keys: dict[frozenset[int], list[Sequence[str]]] = {}
        self.monitor: Monitor | None = None
        self.test: Sequence[str] = ()

    def position(self, file: str) -> int | None:
        """Where a file, under any of its names, is among the wanted."""
        if file.rpartition(os.sep)[2] not in self.names:
            return None
        if file not in self.positions:
            self.positions[file] = self.positions.get(os.path.realpath(file), self.position_of_installed(file))
        return self.positions[file]

    def position_of_installed(self, file: str) -> int | None:
        """After `pip install .`, tests run a twin of the source. In a scratch copy, they must run the copy's own."""
        below = below_packages(file)
        if below and not os.environ.get("AUTOSPEC_PYTHON_COPY"):
            for position, wanted in enumerate(self.files):
                if wanted.endswith(os.sep + below) and are_twins(file, wanted):
                    return position
        return None

    def statements(self, position: int) -> Statements | None:
        """`None` for a file that is gone or does not compile."""
        if position not in self.parsed:
            import warnings

            from .statements import Statements

            self.parsed[position] = None
            try:
                with open_code(self.files[position]) as file, warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    found = Statements(file.read(), self.files[position], (position + 1) * FILE_STEP)
            except (OSError, SyntaxError, ValueError):
                return None
            self.parsed[position] = found
            emit("executable", file=found.path, lines=found.executable())
        return self.parsed[position]

    def statements_of(self, code: CodeType) -> Statements | None:
        with shield:
            position = self.position(code.co_filename)
            return None if position is None else self.statements(position)
        return None

    def hit(self, file: Statements, statement: int | None) -> None:
        if statement:
            self.hits[file.first_key + statement]

    def report_at_once(self) -> None:
        self.tests_by_keys = {}
        if self.files:
            self.hits.report = lambda key: self.report([key], [self.test] if self.test else [])

    def gather(self) -> None:
        """From now on a runner says what the lines belong to."""
        self.hits.report = None

    def stop(self) -> None:
        """Records nothing more, here or in a subprocess."""
        self.files, self.names, self.hits.report = [], set(), None
        os.environ["AUTOSPEC_PYTHON"] = ""

    def announce(self, test: Sequence[str]) -> None:
        if self.files:
            self.test = test
            os.environ[CURRENT] = "\n".join(test).replace("\0", "")

    def take(self) -> frozenset[int]:
        """What ran since the last time."""
        keys = frozenset(self.hits)
        for key in keys:
            self.hits.pop(key, None)
        if self.monitor:
            self.monitor.rearm()
        return keys

    def credit(self, keys: frozenset[int], test: Sequence[str] = ()) -> None:
        if keys and test:
            self.tests_by_keys.setdefault(keys, []).append(test)
        elif keys:
            self.report(keys, [])

    def finish(self) -> None:
        self.credit(self.take())
        for keys, tests in self.tests_by_keys.items():
            self.report(keys, tests)
        for position in range(len(self.files)):
            self.statements(position)
        self.announce(())
        self.report_at_once()

    def report(self, keys: Iterable[int], tests: list[Sequence[str]]) -> None:
        executed: dict[str, list[int]] = {}
        loaded: dict[str, list[int]] = {}
        for key in keys:
            file, statement = self.parsed[key // FILE_STEP - 1], key % FILE_STEP
            if file and statement in file.inside:
                executed.setdefault(file.path, []).extend(file.inside[statement])
            elif file:
                loaded.setdefault(file.path, []).extend(file.outside[statement])
        for path, lines in executed.items():
            emit("executed", file=path, lines=lines, tests=[{"file": file, "name": name} for file, name in tests])
        for path, lines in loaded.items():
            emit("loaded", file=path, lines=lines)


recorder = Recorder()


class Monitor:
    """Each event is switched off once it has come, and on again for the next test."""

    def __init__(self, monitoring: Any, tool: int) -> None:
        self.monitoring, self.tool = monitoring, tool
        self.local_events = monitoring.events.LINE | monitoring.events.PY_START
        # By identity, since equal functions in two files have equal code.
        self.spent: dict[int, CodeType] = {}
        monitoring.use_tool_id(tool, "autospec")
        monitoring.register_callback(tool, monitoring.events.PY_START, self.on_start)
        monitoring.register_callback(tool, monitoring.events.LINE, self.on_line)

    def follow(self, code: CodeType) -> None:
        self.monitoring.set_local_events(self.tool, code, self.local_events)
        for constant in code.co_consts:
            if isinstance(constant, type(code)):
                self.follow(constant)

    def on_start(self, code: CodeType, offset: int) -> object:
        file = recorder.statements_of(code)
        if file:
            recorder.hit(file, file.by_call.get((code.co_firstlineno, code.co_name)))
        self.spent[id(code)] = code
        return self.monitoring.DISABLE

    def on_line(self, code: CodeType, line: int) -> object:
        file = recorder.statements_of(code)
        if file:
            recorder.hit(file, file.by_line.get(line))
        self.spent[id(code)] = code
        return self.monitoring.DISABLE

    def rearm(self) -> None:
        while self.spent:
            _, code = self.spent.popitem()
            self.monitoring.set_local_events(self.tool, code, 0)
            self.monitoring.set_local_events(self.tool, code, self.local_events)


class Probes:
    def __init__(self) -> None:
        self.probed: dict[int, CodeType] = {}
        plain = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            # First as ever, for the errors, the warnings and the compiled file.
            code = plain(loader, name)
            is_plain = type(loader) is SourceFileLoader
            return self.with_probes(code) if code and is_plain else code

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def with_probes(self, code: CodeType) -> CodeType:
        file = recorder.statements_of(code)
        # Numba compiles from bytecode, and would not know what a probe is.
        if not file or any(name.partition(".")[0] == "numba" for name in code.co_names):
            return code
        import warnings

        with shield, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code = file.probed_code(recorder.hits, code.co_filename)
            self.probed[id(code)] = code
        return code

    def follow(self, code: CodeType) -> None:
        if id(code) in self.probed or sys.gettrace() is trace_call:
            return
        if sys.gettrace():
            reason = (
                "its lines cannot be measured beside another tracer before Python 3.12, as it is not simply imported"
            )
            emit("unmeasured", reason=f"{os.path.basename(code.co_filename)}: {reason}")
            return
        import threading

        threading.settrace(trace_call)
        sys.settrace(trace_call)


def trace_call(frame: FrameType, event: str, argument: object) -> Any:
    code = frame.f_code
    file = recorder.statements_of(code)
    if not file:
        return None
    recorder.hit(file, file.by_call.get((code.co_firstlineno, code.co_name)))

    def trace_line(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            recorder.hit(file, file.by_line.get(frame.f_lineno))
        return trace_line

    return trace_line


def watch() -> None:
    with open(os.path.join(FOLDER, "lines"), "rb") as file:
        recorder.files = os.fsdecode(file.read()).split("\0")
    recorder.positions = {os.path.realpath(path): position for position, path in enumerate(recorder.files)}
    recorder.names = {os.path.basename(path) for path in (*recorder.files, *recorder.positions)}
    test_file, _, test_name = os.environ.get(CURRENT, "").partition("\n")
    recorder.test = (test_file, test_name) if test_name else ()
    recorder.report_at_once()
    os.register_at_fork(after_in_child=recorder.report_at_once)

    monitoring = getattr(sys, "monitoring", None)
    tools = [tool for tool in FREE_TOOLS if monitoring and not monitoring.get_tool(tool)]
    recorder.monitor = Monitor(monitoring, tools[0]) if tools else None
    follower = recorder.monitor or Probes()

    def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
        # Every way to run a file comes by here: an import, a script, runpy, or a loader that rewrites it.
        if event == "exec" and hasattr(arguments[0], "co_filename") and recorder.statements_of(arguments[0]):
            with shield:
                follower.follow(arguments[0])

    sys.addaudithook(on_audit)
