"""The coverage of whole files, by coverage.py and the project's settings for it, as an LCOV report.

It measures, or reads the measurement that the command already makes.
"""

from __future__ import annotations

import os
import tempfile
import warnings
from pathlib import Path
from typing import Any

from . import FOLDER
from .session import Request

MISSING = "coverage.py is not installed beside pytest. Install it: pip install coverage"


class Measurement:
    def __init__(self, request: Request) -> None:
        self.root = request.root
        self.files = [os.path.join(self.root, file) for file in request.coverage or () if file.endswith(".py")]
        self.run = Path(tempfile.mkdtemp(dir=FOLDER, suffix=".coverage"))
        self.note("cwd", os.getcwd())
        self.own: Any = None
        self.outer: Any = None

    def note(self, name: str, text: str) -> None:
        (self.run / name).write_text(text, encoding="utf-8")

    def start(self, options: Any) -> None:
        try:
            import coverage
        except ImportError:
            self.note("missing", MISSING)
            return
        self.outer = coverage.Coverage.current()
        uses_pytest_cov = getattr(options, "cov_source", None) and not options.no_cov
        if self.outer or uses_pytest_cov:
            return
        self.own = coverage.Coverage(data_file=str(self.run / "data"))
        if self.files:
            self.own.set_option("run:source", [self.root])
        elif not self.own.get_option("run:source"):
            # coverage.py looks for files that never ran only in packages, and `src` is none.
            self.own.set_option("run:source", [os.path.abspath(name) for name in (".", "src") if os.path.isdir(name)])
        self.own.start()

    def finish(self, config: Any) -> None:
        if self.own:
            self.own.stop()
            self.own.save()
            # Where the project has subprocesses measured, each leaves a file beside ours.
            self.own.combine()
        controller = getattr(config.pluginmanager.getplugin("_cov"), "cov_controller", None)
        # pytest-cov's main process gathers what its workers measured.
        gathered = None if hasattr(config, "workerinput") else getattr(controller, "cov", None)
        measured = self.own or gathered or self.outer
        if measured:
            self.report(measured)

    def report(self, measured: Any) -> None:
        from coverage.exceptions import NoDataError

        try:
            measured.lcov_report(self.files or None, outfile=str(self.run / "report"), ignore_errors=True)
        except NoDataError:
            pass

    def attempt(self, step: Any, argument: Any) -> None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                step(argument)
        except Exception as error:  # noqa: BLE001 - no fault here may fail the tests
            self.note("broken", f"coverage.py could not measure the tests: {error}")


def measure(request: Request, config: Any) -> None:
    measurement = Measurement(request)
    measurement.attempt(measurement.start, config.known_args_namespace)
    config.add_cleanup(lambda: measurement.attempt(measurement.finish, config))
