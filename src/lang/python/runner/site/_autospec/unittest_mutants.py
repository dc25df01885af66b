"""Mutants under unittest: a fork for each that new code for a function can stand for."""

from __future__ import annotations

import unittest
from typing import Any, Callable

from .failures import Failure, describe
from .session import Request
from .swap import try_swapping
from .trials import Job, Plan
from .unittest_runner import cases, identify, is_load_failure


class FirstFailure(unittest.TestResult):
    def __init__(self, request: Request) -> None:
        super().__init__()
        self.request = request
        self.failure: Failure | None = None
        # Tells a suite that it is not the outermost, so that it leaves its class and module set up.
        self._testRunEntered = True

    def addError(self, test: Any, err: Any) -> None:
        error = err[1].with_traceback(err[2])
        self.failure = self.failure or describe(error, self.request, identify(test, self.request)[0].file)

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.failure = self.failure or {"kind": "assertion"}


def try_mutants(request: Request, suite: Any) -> None:
    tests = list(cases(suite))
    # Django's parallel suite keeps its tests for its workers.
    if hasattr(suite, "subsuites") or any(map(is_load_failure, tests)):
        return
    collected = {identify(test, request)[0]: test for test in tests}

    def runner(job: Job) -> Callable[[int], Failure | None]:
        result = FirstFailure(request)

        def run_test(at: int) -> Failure | None:
            result.failure = None
            unittest.TestSuite([collected[job.tests[at]]]).run(result)
            if at + 1 == len(job.tests) or job.ends_at(result.failure):
                result._testRunEntered = False
                unittest.TestSuite().run(result)
            return result.failure

        return run_test

    try_swapping(Plan(request), collected, runner)
