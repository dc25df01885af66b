"""Splits a file into the statements that are counted, and can put a probe before each.

A statement is known by its first line, and all its lines of code run together. A function's `def` counts
as its first statement: it runs when the function is called, and not when it is defined.
"""

from __future__ import annotations

import ast
from types import CodeType
from typing import Any, Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
BLOCKS = ("body", "orelse", "finalbody")
# Stands for the recorder until the code is compiled. Every key is past its end, so the compiler cannot fold a probe.
PLACEHOLDER = "\0autospec"
# Python 3.8 wraps a subscript's index in a node of its own.
INDEX: Any = getattr(ast, "Index", None) if not hasattr(ast, "unparse") else None


def is_inert(node: ast.stmt) -> bool:
    """Docstrings, `...` and declarations do nothing when they run."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, (ast.Global, ast.Nonlocal)) or getattr(node, "module", None) == "__future__"


def is_declaration(function: Any) -> bool:
    """An overload, or a method of a protocol: its body is `...`."""
    last = function.body[-1]
    return all(map(is_inert, function.body)) and getattr(getattr(last, "value", None), "value", None) is Ellipsis


def is_for_types(node: ast.AST) -> bool:
    test = node.test if isinstance(node, ast.If) else None
    return "TYPE_CHECKING" in (getattr(test, "id", None), getattr(test, "attr", None))


def first_line(node: Any) -> int:
    return int(min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]))


def lines_of(part: ast.AST) -> Iterator[int]:
    """The lines on which an expression has code, without the statements inside it."""
    if isinstance(part, (ast.stmt, ast.excepthandler)):
        return
    line = getattr(part, "lineno", None)
    if line:
        yield line
    if isinstance(part, (ast.Constant, ast.JoinedStr)):
        yield from range(part.lineno, (part.end_lineno or 0) + 1)
        return
    if isinstance(part, ast.Attribute) and part.end_lineno:
        yield part.end_lineno
    for child in ast.iter_child_nodes(part):
        yield from lines_of(child)


def probe(key: int, line: int) -> ast.stmt:
    """`recorder[key]`, on the line of what it stands before, so that other tools see no new line."""
    place: Any = {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}
    index = INDEX(ast.Constant(key, **place)) if INDEX else ast.Constant(key, **place)
    return ast.Expr(ast.Subscript(ast.Constant(PLACEHOLDER, **place), index, ast.Load(), **place), **place)


class Statements:
    def __init__(self, source: bytes | str, path: str, first_key: int) -> None:
        self.path, self.first_key = path, first_key
        self.tree = ast.parse(source, path)
        # By first line: the lines of each statement inside a function, and of each outside all.
        self.inside: dict[int, set[int]] = {}
        self.outside: dict[int, set[int]] = {}
        # For a tracer: the statement that an event on a line stands for, and the one that a call does.
        self.by_line: dict[int, int] = {}
        self.by_call: dict[tuple[int, str], int] = {}
        self.tree.body = self.block(self.tree.body, self.outside)

    def executable(self) -> list[int]:
        return sorted(set().union(*self.inside.values(), *self.outside.values()))

    def count(self, scope: dict[int, set[int]], lines: set[int]) -> int:
        statement = min(lines)
        scope.setdefault(statement, set()).update(lines)
        self.by_line.update(dict.fromkeys(lines, statement))
        return statement

    def block(self, body: list[ast.stmt], scope: dict[int, set[int]]) -> list[ast.stmt]:
        probed = []
        for node in body:
            statement = None if is_inert(node) else self.statement(node, scope)
            if statement:
                probed.append(probe(self.first_key + statement, first_line(node)))
            probed.append(node)
        return probed

    def statement(self, node: Any, scope: dict[int, set[int]]) -> int | None:
        if isinstance(node, FUNCTIONS):
            return self.function(node, scope)
        statement = self.count(scope, {node.lineno}.union(*map(lines_of, ast.iter_child_nodes(node))))
        for name in BLOCKS[1:] if is_for_types(node) else BLOCKS:
            if hasattr(node, name):
                setattr(node, name, self.block(getattr(node, name), scope))
        for case in getattr(node, "cases", ()):
            case.body = self.block(case.body, scope)
        for handler in getattr(node, "handlers", ()):
            caught = self.count(scope, {handler.lineno}.union(*map(lines_of, ast.iter_child_nodes(handler))))
            handler.body = [
                probe(self.first_key + caught, first_line(handler.body[0])),
                *self.block(handler.body, scope),
            ]
        return statement

    def function(self, node: Any, scope: dict[int, set[int]]) -> int | None:
        """Returns the statement of its decorators, which run where it is defined."""
        if is_declaration(node):
            return None
        head = {node.lineno}.union(lines_of(node.args), lines_of(node.returns) if node.returns else ())
        self.by_call[first_line(node), node.name] = self.count(self.inside, head)
        body = self.block(node.body, self.inside)
        start = 1 if is_inert(body[0]) else 0
        body.insert(start, probe(self.first_key + node.lineno, first_line(body[min(start, len(body) - 1)])))
        node.body = body
        for line in head:
            del self.by_line[line]
        decorators = {line for decorator in node.decorator_list for line in lines_of(decorator)}
        return self.count(scope, decorators) if decorators else None

    def probed_code(self, recorder: object, file_name: str) -> CodeType:
        return bound(compile(self.tree, file_name, "exec", dont_inherit=True), recorder)


def bound(code: CodeType, recorder: object) -> CodeType:
    """The recorder is a constant of the code, so that it needs no name in any namespace and outlives them all."""

    def constant(value: object) -> object:
        if isinstance(value, CodeType):
            return bound(value, recorder)
        return recorder if isinstance(value, str) and value == PLACEHOLDER else value

    return code.replace(co_consts=tuple(map(constant, code.co_consts)))
