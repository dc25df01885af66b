"""Puts a mutant into a module that is already loaded, by giving its functions new code."""

from __future__ import annotations
import __future__

import ast
import gc
import warnings
from importlib.util import decode_source
from types import CodeType, FunctionType
from typing import Any, Callable, Iterator, NamedTuple

from .failures import Failure
from .lines import Hits, recorder
from .session import TestId
from .statements import FUNCTIONS, Statements, bound, first_line, probe
from .trials import Forked, Job, Judge, Plan, Trial, among, flush, leave

# The key of the probe that shows that the new code ran.
REACHED = 1 << 20


class Site(NamedTuple):
    """The functions around a line, outermost first, and the class that holds the outermost."""

    functions: list[Any]
    class_name: str | None


def site_of(tree: ast.AST, line: int) -> Site:
    functions, class_name = [], None
    node: Any = tree
    while node:
        if isinstance(node, FUNCTIONS):
            functions.append(node)
        elif isinstance(node, ast.ClassDef) and not functions:
            class_name = node.name
        node = next((inner for inner in blocks_in(node) if first_line(inner) <= line <= inner.end_lineno), None)
    return Site(functions, class_name)


def blocks_in(node: ast.AST) -> Iterator[Any]:
    for child in ast.iter_child_nodes(node):
        if type(child).__name__ == "match_case":
            yield from blocks_in(child)
        elif isinstance(child, (ast.stmt, ast.excepthandler)) and hasattr(child, "body") or hasattr(child, "cases"):
            yield child


def codes_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from codes_in(constant)


class Loaded:
    """The functions of the mutated files, as they are once the tests are collected."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.ran_at_load = recorder.take()
        # Asked here, since a child's recorder knows no file.
        self.positions = {path: recorder.position(path) for path in plan.sources}
        self.functions: dict[tuple[int, int, str], list[FunctionType]] = {}
        for function in [found for found in gc.get_objects() if type(found) is FunctionType]:
            code = function.__code__
            position = recorder.position(code.co_filename)
            if position is not None:
                self.functions.setdefault((position, code.co_firstlineno, code.co_name), []).append(function)

    def file_of(self, trial: Trial) -> tuple[int, Statements | None]:
        position = self.positions[trial.file]
        return (-1, None) if position is None else (position, recorder.statements(position))

    def can_swap(self, trial: Trial) -> bool:
        """New code comes too late for a signature, and for a line that ran as the files were loaded."""
        _, file = self.file_of(trial)
        line = self.plan.sources[trial.file].count(b"\n", 0, trial.start) + 1
        statement = file.by_line.get(line, 0) if file else 0
        return bool(file and statement in file.inside and file.first_key + statement not in self.ran_at_load)

    def swap(self, job: Job, hits: Hits) -> None:
        position, file = self.file_of(job.trial)
        assert file
        original = self.plan.sources[job.trial.file]
        site = site_of(file.tree, original.count(b"\n", 0, job.trial.start) + 1)
        tree = ast.parse(outermost_text(site, job.source, job.source.count(b"\n") - original.count(b"\n")))
        innermost = site_of(tree, site.functions[-1].lineno).functions[-1]
        after_docstring = int(ast.get_docstring(innermost, clean=False) is not None)
        innermost.body.insert(after_docstring, probe(REACHED, innermost.body[0].lineno))

        for node in site.functions:
            for function in self.functions.get((position, first_line(node), node.name), ()):
                old = function.__code__
                flags = old.co_flags & __future__.annotations.compiler_flag
                module = bound(compile(tree, old.co_filename, "exec", flags, dont_inherit=True), hits)
                place = old.co_firstlineno, old.co_name
                new = next(code for code in codes_in(module) if (code.co_firstlineno, code.co_name) == place)
                if (new.co_freevars, new.co_flags) != (old.co_freevars, old.co_flags):
                    raise ValueError("the mutant changes what kind of function it is")
                function.__code__ = new


def outermost_text(site: Site, source: bytes, added_lines: int) -> str:
    """The function alone, on its own lines. Its class gives it `super()` and its private names."""
    function = site.functions[0]
    first = first_line(function)
    lines = decode_source(source).split("\n")[first - 1 : function.end_lineno + added_lines]
    head = f"class {site.class_name}:" if site.class_name else "if 1:" if function.col_offset else ""
    return "\n".join([head, *[""] * (first - 2), *lines] if first > 1 else lines) + "\n"


def try_swapping(
    plan: Plan, collected: dict[TestId, Any], run: Callable[[Job], Callable[[int], Failure | None]]
) -> None:
    """Decides the trials that it can. `run` prepares a child, and gives the function that runs one of its tests."""
    loaded = Loaded(plan)
    trials = [among(trial, collected) for trial in plan.open_trials() if loaded.can_swap(trial)]
    trials = [trial for trial in trials if trial.tests]
    flush()
    try:
        judge = Judge(plan)
        if trials and judge.without_mutant(trials[0], trials[0].tests[:1]):
            judge.decide_all(trials)
        return
    except Forked as forked:
        job = forked.job
    # Outside the handler, whose exception the tests would see.
    try:
        run_swapped(job, loaded, run)
    finally:
        leave()


def run_swapped(job: Job, loaded: Loaded, run: Callable[[Job], Callable[[int], Failure | None]]) -> None:
    hits = Hits()
    hits.report = lambda _: job.tell("reached")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            loaded.swap(job, hits)
        run_test = run(job)
    except Exception:  # noqa: BLE001 - the trial is then left to a slower way
        job.tell("unfit")
        return
    job.run(run_test)
