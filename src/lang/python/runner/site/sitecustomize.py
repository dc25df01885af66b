"""Starts the package `_autospec`, and then the `sitecustomize` that this one hides.

Any Python may read this file, also one that is too old for the package. So it defines no function.
"""

import os
import sys

_here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [_entry for _entry in sys.path if os.path.abspath(_entry) != _here]

# With no PYTHONPATH of the user's, ours ends in a dot. By hand, `src:$PYTHONPATH` would then have
# had an empty entry in its place, which means the current folder.
_entries = [_entry for _entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if _entry != _here]
if len(_entries) > 1 and os.path.join(_here, ".") in _entries and os.getcwd() not in sys.path:
    sys.path.insert(_entries.index(os.path.join(_here, ".")), os.getcwd())

if sys.hexversion >= 0x030800F0 and "_autospec" not in sys.modules:
    _package = sys.modules["_autospec"] = type(sys)("_autospec")
    _package.__path__ = [os.path.join(_here, "_autospec")]
    with open(os.path.join(_here, "_autospec", "__init__.py"), "rb") as _file:
        exec(compile(_file.read(), "<autospec>", "exec"), vars(_package))  # noqa: S102
    _package.start(__file__)

_own = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as _error:
    if "sitecustomize" not in str(_error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", _own)
