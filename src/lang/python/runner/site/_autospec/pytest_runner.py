"""The plugin for pytest. It is registered by hand, so that it is in no header and needs no autoloading."""

from __future__ import annotations

import os
from typing import Any, Generator

import pluggy

from . import FOLDER
from .events import emit, shield
from .failures import Failure, describe, describe_load, shorten
from .lines import recorder
from .session import Request, TestId, definition, process, real

Wrapper = Generator[None, Any, None]

hook = pluggy.HookimplMarker("pytest")
outermost = hook(hookwrapper=True, tryfirst=True)

INTERNAL_ERROR, USAGE_ERROR, NO_TESTS = 3, 4, 5
# Starting xdist's workers takes longer than running this many tests.
FEW_TESTS = 50
# Tells a worker of this run from a process that only inherited xdist's variables.
LEADER = "AUTOSPEC_PYTHON_LEADER"


def attach(module: Any) -> None:
    get_config = module.get_config

    def with_plugin(*arguments: Any, **options: Any) -> Any:
        config = get_config(*arguments, **options)
        with shield:
            request = process.claim()
            if request:
                config.add_cleanup(process.release)
                config.pluginmanager.register(Plugin(request, config), "autospec")
        return config

    module.get_config = with_plugin


def path_of(node: Any) -> str:
    return real(str(getattr(node, "path", None) or node.fspath))


def identify(item: Any, request: Request) -> tuple[TestId, int | None]:
    """A test that a class inherits from another file has that file, and the one it runs in as part of its name."""
    file, name = path_of(item), item.nodeid.partition("::")[2] or item.name
    name = name.replace(request.root, ".")
    defined = definition(getattr(item, "function", None))
    if not defined or not request.holds(defined[0]):
        line = item.location[1] if not defined else None
        return TestId(file, name), None if line is None else line + 1
    if defined[0] != file:
        name = f"{os.path.relpath(file, request.root)}::{name}"
    return TestId(defined[0], name), defined[1]


def family(test: TestId) -> TestId:
    return TestId(test.file, test.name.partition("[")[0])


class Progress:
    """What is known of a test that has begun."""

    def __init__(self, is_rerun: bool = False) -> None:
        self.outcome = "skipped"
        self.failure: Failure | None = None
        self.is_rerun = self.awaits_rerun = is_rerun
        self.seconds = 0.0
        self.raised = False


class Plugin:
    def __init__(self, request: Request, config: Any) -> None:
        self.request, self.config = request, config
        self.tests: dict[str, tuple[TestId, int | None]] = {}
        self.running: dict[str, Progress] = {}
        self.fixture_keys: dict[str, frozenset[int]] = {}
        self.collected_files: set[str] | None = None
        self.started = self.looped = self.had_load_error = False
        self.has_leader = os.environ.get(LEADER) == FOLDER
        self.finished = 0
        self.session: Any = None
        self.fast_path: Any = None
        config.add_cleanup(self.end)

    @property
    def is_worker(self) -> bool:
        return self.has_leader and "PYTEST_XDIST_WORKER" in os.environ

    @property
    def has_workers(self) -> bool:
        return bool(self.config.pluginmanager.has_plugin("dsession"))

    def pick(self, tests: list[TestId]) -> None:
        self.request.only = tests
        inherited = (os.path.join(self.request.root, test.name.partition("::")[0]) for test in tests)
        self.collected_files = {test.file for test in tests}.union(inherited)

    def load_error(self, failure: Failure) -> None:
        self.had_load_error = True
        if self.fast_path:
            self.fast_path.failed_to_load()
        emit("load_error", **failure)

    @outermost
    def pytest_load_initial_conftests(self, early_config: Any) -> Wrapper:
        with shield:
            self.begin(early_config.known_args_namespace)
        outcome = yield
        with shield:
            if outcome.excinfo:
                error = outcome.excinfo[1]
                self.load_error(describe_load(error.__cause__ or error, self.request))

    def begin(self, options: Any) -> None:
        os.environ[LEADER] = FOLDER
        recorder.gather()
        if os.environ.get("AUTOSPEC_PYTHON_COPY"):
            from .compiled import keep_rewritten_tests

            keep_rewritten_tests()
        if self.request.only is not None:
            self.pick(self.request.only)
        if self.request.coverage is not None:
            from .whole_files import measure

            measure(self.request, self.config)
        elif self.request.only is not None and hasattr(options, "cov_source"):
            # The coverage of a few tests is of no use, and would miss the project's minimum.
            options.cov_source = []
        if self.request.plan:
            from .pytest_mutants import FastPath

            self.fast_path = FastPath(self)
            self.fast_path.before_imports()
        elif not self.is_worker:
            self.started = True
            emit("start", runner="pytest")

    @outermost
    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        only = self.request.only
        if self.request.stop_at_first_failure:
            config.option.maxfail = 1
        if hasattr(config.option, "numprocesses") and only is not None and (self.fast_path or len(only) <= FEW_TESTS):
            config.option.numprocesses, config.option.dist, config.option.tx = 0, "no", []
        if only is not None and self.request.coverage is None and hasattr(config.option, "cov_source"):
            config.option.cov_source = []
        yield

    @outermost
    def pytest_collection(self, session: Any) -> Wrapper:
        self.session = session
        # xdist may start another worker at any time, and that one must report.
        if not self.has_workers:
            process.enter_tests()
        yield

    def pytest_plugin_registered(self, manager: Any, plugin: Any) -> None:
        if plugin is self and self.request.only is not None:
            manager.register(Picker(self))

    @hook(trylast=True)
    def pytest_collection_finish(self, session: Any) -> None:
        with shield:
            for item in session.items:
                self.tests[item.nodeid] = identify(item, self.request)

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped and not self.is_worker:
            emit("test", file=self.file_of(report), name=report.nodeid, outcome="skipped")

    def file_of(self, report: Any) -> str:
        top = getattr(self.config, "rootpath", None) or self.config.rootdir
        return os.path.join(str(top), report.nodeid.partition("::")[0])

    @outermost
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        outcome = yield
        with shield:
            report = None if outcome.excinfo else outcome.get_result()
            if report and report.failed:
                error = report.call.excinfo.value
                wraps_cause = type(error).__name__ in ("CollectError", "ConftestImportFailure")
                cause = (error.__cause__ or error.__context__ or error) if wraps_cause else error
                self.load_error(describe_load(cause, self.request, path_of(collector)))

    @outermost
    def pytest_runtestloop(self, session: Any) -> Wrapper:
        self.looped = not self.config.option.collectonly
        if self.fast_path:
            self.fast_path.after_collection(session)
        yield

    @outermost
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        if self.fast_path:
            yield
            return
        with shield:
            if item.nodeid not in self.tests:
                self.tests[item.nodeid] = identify(item, self.request)
            recorder.credit(recorder.take())
            recorder.announce(self.tests[item.nodeid][0])
        yield
        with shield:
            shared = [
                self.fixture_keys[name] for name in getattr(item, "fixturenames", ()) if name in self.fixture_keys
            ]
            recorder.credit(recorder.take().union(*shared), self.tests[item.nodeid][0])

    @outermost
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        """A fixture that outlasts its test runs once, but for all the tests that use it."""
        if fixturedef.scope == "function" or not recorder.files or self.fast_path:
            yield
            return
        test, before = recorder.test, recorder.take()
        recorder.announce(())
        yield
        name, during = fixturedef.argname, recorder.take()
        self.fixture_keys[name] = during.union(self.fixture_keys.get(name, ()))
        recorder.hits.update(dict.fromkeys(before | during))
        recorder.announce(test)

    @outermost
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        outcome = yield
        with shield:
            progress = self.running.setdefault(item.nodeid, Progress())
            if call.when == "call":
                progress.raised = call.excinfo is not None
            is_new = not outcome.excinfo and not progress.failure
            if is_new and call.excinfo and outcome.get_result().failed:
                test = self.tests.get(item.nodeid)
                progress.failure = describe(call.excinfo.value, self.request, test[0].file if test else "")

    def pytest_runtest_logreport(self, report: Any) -> None:
        with shield:
            self.take(report)

    def take(self, report: Any) -> None:
        progress = self.running.setdefault(report.nodeid, Progress())
        progress.seconds += getattr(report, "duration", 0)
        if report.outcome == "rerun":
            self.running[report.nodeid] = Progress(is_rerun=True)
            return
        if progress.awaits_rerun and report.when not in ("setup", "???"):
            return
        progress.awaits_rerun = False
        if report.failed:
            progress.outcome = "failed"
            kind = "assertion" if report.when == "call" else "crash"
            progress.failure = progress.failure or {"kind": kind, "message": shorten(report.longreprtext)}
        elif report.when == "call" and progress.outcome != "failed":
            # A hook that calls a failure a pass makes the test one that is expected to fail.
            progress.outcome = "passed" if report.passed and not progress.raised else "skipped"
        worker_died = report.when == "???"
        if report.when == "teardown" or worker_died:
            del self.running[report.nodeid]
            self.finished += 1
            if worker_died or not self.has_workers:
                self.conclude(report, progress)

    def conclude(self, report: Any, progress: Progress) -> None:
        unknown = TestId(self.file_of(report), report.nodeid.partition("::")[2]), None
        test, line = self.tests.get(report.nodeid, unknown)
        failure = None
        if progress.outcome == "failed":
            failure = {"file": test.file, "line": line, **(progress.failure or {})}
        if self.fast_path:
            self.fast_path.last_failure = failure
            return
        flaky = progress.is_rerun and progress.outcome == "passed"
        details = {"failure": failure, "flaky": flaky, "duration_ms": round(progress.seconds * 1000)}
        emit("test", file=test.file, name=test.name, line=line, outcome=progress.outcome, **details)

    def pytest_sessionfinish(self, session: Any, exitstatus: int) -> None:
        if exitstatus == NO_TESTS and self.request.only is not None:
            # The wanted tests may belong to a later part of the command.
            session.exitstatus = 0
        if exitstatus in (INTERNAL_ERROR, USAGE_ERROR) and not self.had_load_error and not self.is_worker:
            cause = "an internal error" if exitstatus == INTERNAL_ERROR else "a wrong argument, such as a missing file"
            self.load_error({"kind": "not_loaded", "message": f"pytest stopped for {cause}"})

    @outermost
    def pytest_unconfigure(self) -> Wrapper:
        yield
        if self.fast_path:
            # A child has no use for pytest's last clean-ups, which collect garbage again and again.
            os._exit(0)

    def end(self) -> None:
        with shield:
            if self.fast_path:
                os._exit(0)
            recorder.finish()
            session = self.session
            left_out = self.looped and self.finished < session.testscollected
            if self.started and (not left_out or session.testsfailed):
                emit("end", stopped_early=left_out or (self.had_load_error and not self.finished))


class Picker:
    """Leaves only the tests that were asked for."""

    def __init__(self, plugin: Plugin) -> None:
        self.plugin = plugin

    @outermost
    def pytest_collect_file(self) -> Wrapper:
        outcome = yield
        with shield:
            for file in () if outcome.excinfo else outcome.get_result():
                if not self.is_needed(file):
                    file.collect = list

    def is_needed(self, file: Any) -> bool:
        """pytest refuses an argument that names a test which it cannot find."""
        is_named = any("::" in argument and file.name.split("/")[-1] in argument for argument in file.config.args)
        return is_named or type(file).__name__ == "Package" or path_of(file) in (self.plugin.collected_files or ())

    @outermost
    def pytest_collection_modifyitems(self, items: list[Any]) -> Wrapper:
        yield
        with shield:
            tests = [identify(item, self.plugin.request)[0] for item in items]
            wanted = set(self.plugin.request.only or ())
            # Parameters may be spelled differently in each run.
            families = {family(test) for test in wanted.difference(tests)}
            items[:] = [item for item, test in zip(items, tests) if test in wanted or family(test) in families]
