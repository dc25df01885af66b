"""Ten times the input may take twelve times the time and the memory."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from rivals import Bench
from timing import TASKS, Command, medians, project, row, task_list, write

SOURCE = "def f{0}(x):\n    return 1 if x else {0}\n"


def tasks(bench: Bench, folder: Path, size: int) -> Command:
    """Each run writes every record afresh."""
    blocks = [
        {"files": [f"src/{n}.txt"], "checks": {"lint": "true"}} for n in range(size)
    ]
    project(folder, blocks, {f"src/{n}.txt": str(n) for n in range(size)})
    fresh = {TASKS: task_list(blocks)}
    words = bench.ours(folder, "--no-cache", "--junit", "../report.xml").words
    return Command(words, folder, lambda: write(folder, fresh))


def task_files(bench: Bench, folder: Path, size: int) -> Command:
    record = {
        "status": "Finished",
        "difficulty": 3,
        "task_verification": {"result": "pass"},
    }
    cards = (
        {"id": str(n), "title": f"Task {n}", "dependencies": [str(n - 1)], **record}
        for n in range(size)
    )
    files = {
        f".claude/tasks/task-{card['id']}.json": json.dumps(card, indent=2)
        for card in cards
    }
    return bench.ours(project(folder, [], files), "status")


def source_files(bench: Bench, folder: Path, size: int) -> Command:
    block = {"files": ["src"], "checks": {"complexity": {"max_cyclomatic": 10}}}
    files = {f"src/{n // 100}/m{n}.py": SOURCE.format(n) * 5 for n in range(size)}
    return bench.ours(project(folder, [block], files), "--no-cache")


def report(bench: Bench, folder: Path, size: int) -> Command:
    lines = "".join(f"DA:{line},1\n" for line in range(1, 301))
    files = {f"src/m{n}.py": "" for n in range(size)}
    lcov = "".join(f"SF:{name}\n{lines}end_of_record\n" for name in files)
    coverage = {"command": "touch lcov.info", "report": "lcov.info", "min": 80}
    return bench.ours(
        project(
            folder, [{"checks": {"coverage": coverage}}], files | {"lcov.info": lcov}
        ),
        "--no-cache",
    )


def generated(bench: Bench, folder: Path, size: int) -> Command:
    """Ten source files for each task, none of which has a block yet."""
    sources = [f"src/p{n // 50}/f{n}.py" for n in range(size)]
    entries = (
        f"  - id: T{n}\n    title: Do {source}\n    status: Completed\n"
        for n, source in enumerate(sources[::10])
    )
    fresh = {TASKS: "tasks:\n" + "".join(entries)}
    manifest = {"pyproject.toml": '[project]\nname = "shop"\n'}
    project(folder, [], dict.fromkeys(sources, "") | manifest | fresh)
    words = bench.ours(folder, "generate", "--all").words
    return Command(words, folder, lambda: write(folder, fresh))


def inputs(bench: Bench, folder: Path, size: int) -> Command:
    """Each task has five files of its own, and shares half of all. All is cached."""
    blocks = [
        {"checks": {"lint": {"command": f"true {n}", "inputs": [f"p{n}", "shared"]}}}
        for n in range(size // 10)
    ]
    own = {f"p{n // 5}/{n}.txt": str(n) for n in range(size // 2)}
    shared = {f"shared/{n}.txt": str(n) for n in range(size // 2)}
    return bench.ours(project(folder, blocks, own | shared), "--no-write")


def touched(bench: Bench, folder: Path, size: int) -> Command:
    """Every file has a new time and its old content, as after `cp -r`."""
    files = {f"data/{n // 100}/{n}.txt": f"{n:9}\n" * 2000 for n in range(size)}
    project(folder, [{"files": ["data"], "checks": {"lint": "true"}}], files)
    for name in files:
        os.utime(folder / name, (0, 0))
    return bench.ours(folder, "--since", "HEAD", "--no-write")


def growth(bench: Bench) -> None:
    cases: dict[str, Callable[[Bench, Path, int], Command]] = {
        "tasks, written and reported": tasks,
        "task files in `status`": task_files,
        "source files measured": source_files,
        "files in a coverage report": report,
        "files, and a task for every ten, in `generate`": generated,
        "files, and a task with `inputs` for every ten": inputs,
        "touched files of 20 kB under `--since`": touched,
    }
    for work, make in cases.items():
        sizes = {
            str(size): make(bench, bench.scratch / f"{make.__name__}{size}", size)
            for size in (1_000, 10_000)
        }
        (small, large), (light, heavy) = (
            medians(sizes, 7).values(),
            [it.peak_mib() for it in sizes.values()],
        )
        ratio = max(large / small, heavy / light)
        row(
            f"10,000 {work}",
            f"{large:.0f} ms, {heavy:.0f} MiB",
            f"**1,000: {small:.0f} ms, {light:.0f} MiB**",
            ratio,
            12,
        )
