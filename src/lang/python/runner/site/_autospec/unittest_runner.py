"""Follows any runner of unittest's suites, Django's among them, through the result that it passes in."""

from __future__ import annotations

import atexit
import sys
import time
import unittest.suite

from .events import emit, shield
from .lines import recorder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

    from .failures import Failure
    from .session import Request, TestId


def attach(main: Any) -> None:
    """Many programs import unittest and run no test, so the rest is imported only when one does."""
    suites: Any = unittest.suite.BaseTestSuite
    call, make_parsers = suites.__call__, main.TestProgram._initArgParsers
    loading: list[Run] = []

    def before_loading(program: Any) -> None:
        make_parsers(program)
        with shield:
            loading.extend(filter(None, [Run.begin()]))

    def run_suite(suite: Any, result: Any, *arguments: Any, **options: Any) -> Any:
        run = None
        with shield:
            run = loading.pop() if loading else Run.begin()
            if run:
                run.follow(suite, result)
            elif type(result).__name__ == "RemoteTestResult":
                follow_worker(result)
        returned = call(suite, result, *arguments, **options)
        with shield:
            if run:
                run.end(result)
        return returned

    def explain_crash() -> None:
        error = getattr(sys, "last_value", None)
        with shield:
            if loading and isinstance(error, Exception):
                loading[0].did_not_load(error)

    suites.__call__, main.TestProgram._initArgParsers = run_suite, before_loading
    atexit.register(explain_crash)


def listen(result: Any, name: str, listener: Callable[..., None]) -> None:
    """The listener comes first, since a result may cut the traceback that it is given."""
    method = getattr(result, name, None)

    def both(*arguments: Any, **options: Any) -> Any:
        with shield:
            listener(*arguments, *options.values())
        return method and method(*arguments, **options)

    if method:
        setattr(result, name, both)


def cases(suite: Any) -> Iterator[Any]:
    for test in suite:
        if isinstance(test, unittest.suite.BaseTestSuite):
            yield from cases(test)
        elif test:
            yield test


def identify(test: Any, request: Request) -> tuple[TestId, int | None]:
    from .session import TestId, definition, real

    doctest = getattr(test, "_dt_test", None)
    if doctest:
        return TestId(real(doctest.filename or ""), test.id()), None if doctest.lineno is None else doctest.lineno + 1
    method = getattr(test, "_testFunc", None) or getattr(type(test), getattr(test, "_testMethodName", ""), None)
    defined = definition(method)
    if defined and request.holds(defined[0]):
        return TestId(defined[0], test.id()), defined[1]
    file = real(getattr(sys.modules.get(type(test).__module__), "__file__", None) or "<none>")
    return TestId(file if request.holds(file) else "", test.id()), None


def is_load_failure(test: Any) -> bool:
    return type(test).__name__ == "_FailedTest"


def follow_worker(result: Any) -> None:
    """A worker of Django's parallel runner. Its results reach the main process, but its lines do not."""
    from .session import Request

    def start(test: Any) -> None:
        recorder.take()
        recorder.announce(identify(test, request)[0])

    if recorder.files and "startTest" not in vars(result):
        request = Request()
        listen(result, "startTest", start)
        listen(result, "stopTest", lambda test: recorder.announce(()))


class Run:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.expected = self.finished = 0
        self.test: Any = None
        self.outcome, self.began = "skipped", 0.0
        self.failure: Failure | None = None
        # What the set-up of the current class executed, for all its tests.
        self.class_keys: tuple[type | None, frozenset[int]] = (None, frozenset())

    @classmethod
    def begin(cls) -> Run | None:
        from .session import process

        request = process.claim()
        if not request:
            return None
        process.enter_tests()
        recorder.gather()
        emit("start", runner="unittest")
        return cls(request)

    def follow(self, suite: Any, result: Any) -> None:
        if self.request.only is not None:
            self.pick(suite, set(self.request.only))
        if self.request.plan:
            from .unittest_mutants import try_mutants

            try_mutants(self.request, suite)
            self.pick(suite, set())
        if self.request.stop_at_first_failure:
            result.failfast = True
        recorder.credit(recorder.take())
        self.expected = suite.countTestCases()
        listen(result, "startTest", self.start)
        listen(result, "stopTest", self.stop)
        listen(result, "addSuccess", self.succeed)
        listen(result, "addSkip", self.skip)
        listen(result, "addFailure", self.fail)
        listen(result, "addError", self.fail)
        listen(result, "addSubTest", self.end_subtest)
        listen(result, "addUnexpectedSuccess", self.succeed_unexpectedly)

    def pick(self, suite: Any, wanted: set[TestId]) -> None:
        kept = []
        for test in suite._tests:
            if isinstance(test, unittest.suite.BaseTestSuite):
                self.pick(test, wanted)
                kept.append(test)
            elif is_load_failure(test) or identify(test, self.request)[0] in wanted:
                kept.append(test)
        suite._tests = kept

    def start(self, test: Any) -> None:
        self.test, self.outcome, self.failure, self.began = test, "skipped", None, clock()
        between = recorder.take()
        self.class_keys = type(test), between.union(self.class_keys[1] if self.class_keys[0] is type(test) else ())
        recorder.announce(identify(test, self.request)[0])

    def stop(self, test: Any) -> None:
        self.test = None
        self.finished += 1
        recorder.announce(())
        if is_load_failure(test):
            return
        name, line = identify(test, self.request)
        recorder.credit(recorder.take() | self.class_keys[1], name)
        failure = self.failure and {"file": name.file or None, "line": line, **self.failure}
        outcome, duration = "failed" if failure else self.outcome, round((clock() - self.began) * 1000)
        emit("test", file=name.file, name=name.name, line=line, outcome=outcome, failure=failure, duration_ms=duration)

    def succeed(self, test: Any) -> None:
        self.outcome = "passed"

    def succeed_unexpectedly(self, test: Any) -> None:
        self.failure = {"kind": "assertion", "message": "it passed, but is expected to fail"}

    def skip(self, test: Any, reason: str) -> None:
        # A class or a module that skips itself, and in Python 3.12.1 any skipped test, is never started.
        if self.test is None:
            name, line = identify(test, self.request)
            emit("test", file=name.file, name=name.name, line=line, outcome="skipped")

    def end_subtest(self, test: Any, subtest: Any, raised: Any) -> None:
        if raised:
            self.fail(test, raised)

    def fail(self, test: Any, raised: Any) -> None:
        from .failures import describe, read_traceback

        error = raised[1] if raised[1].__traceback__ else raised[1].with_traceback(raised[2])
        if is_load_failure(test):
            emit("load_error", **read_traceback(str(error), self.request))
        elif self.test is None:
            failure = describe(error, self.request)
            emit("load_error", **{**failure, "message": f"{test.id()}: {failure['message']}"})
        elif not self.failure:
            self.failure = describe(error, self.request, identify(test, self.request)[0].file)

    def did_not_load(self, error: BaseException) -> None:
        from .failures import describe_load

        emit("load_error", **describe_load(error, self.request))
        emit("end", stopped_early=True)

    def end(self, result: Any) -> None:
        from .session import process

        for name in [name for name, value in vars(result).items() if getattr(value, "__module__", "") == __name__]:
            delattr(result, name)
        recorder.finish()
        process.release()
        left_out = result.shouldStop and self.finished < self.expected
        if not left_out or not result.wasSuccessful():
            emit("end", stopped_early=left_out)


# Held in a tuple, where libraries that freeze time do not look for it.
CLOCK = (time.perf_counter,)


def clock() -> float:
    return CLOCK[0]()
