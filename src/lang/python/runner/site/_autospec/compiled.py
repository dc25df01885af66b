"""Keeps compiled code beside a scratch copy, by its source's content, so that each trial need not compile again.

Python's own files go by size and time, and would take a mutant for the file that it replaced.
"""

from __future__ import annotations

import marshal
import os
import sys
from _imp import source_hash
from importlib.machinery import SourceFileLoader
from io import open_code

from . import save

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable

SHELF = os.environ.get("AUTOSPEC_PYTHON_COPY", "") + ".compiled"


def recall(source: bytes, circumstances: tuple[object, ...], make: Callable[[], CodeType]) -> CodeType:
    key = repr((sys.version, sys.flags.optimize, circumstances)).encode() + source
    path = os.path.join(SHELF, source_hash(0, key).hex())
    try:
        with open_code(path) as file:
            code: CodeType = marshal.loads(file.read())
            return code
    except (OSError, EOFError, ValueError):
        pass
    code = make()
    save(path, marshal.dumps(code))
    return code


def keep_modules() -> None:
    os.makedirs(SHELF, exist_ok=True)
    plain: Any = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, source: Any, *arguments: Any, **options: Any) -> Any:
        if type(loader) is not SourceFileLoader or not isinstance(source, bytes):
            return plain(loader, source, *arguments, **options)
        return recall(source, (arguments, options), lambda: plain(loader, source, *arguments, **options))

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]


def keep_rewritten_tests() -> None:
    """Rewriting the assertions takes pytest longer than the rest of collecting."""
    rewrite: Any = sys.modules["_pytest.assertion.rewrite"]
    plain: Any = getattr(rewrite, "_rewrite_test", None)

    def rewrite_test(path: Any, config: Any) -> Any:
        if not sys.dont_write_bytecode:
            return plain(path, config)
        with open_code(str(path)) as file:
            source = file.read()
        circumstances = str(path), rewrite.PYC_TAIL, config.getini("enable_assertion_pass_hook")
        # The first part only serves pytest's own file, which is not written.
        return None, recall(source, circumstances, lambda: plain(path, config)[1])

    rewrite._rewrite_test = rewrite_test
