"""One tool call through the installed hook: its entry, launcher, guards and log. Commands are only ever judged."""

import json
import sys
from statistics import median, quantiles

from benchmarks.measure import LORIMER, measure, report, rival, sandbox

ROUNDS = 100
HARMLESS = "cd src && git status --short | head -20 && npm test -- --reporter=dot 2>&1 | tail -n 30"
CONSULTING_GIT = ["rm -rf src/p7", "git checkout -- .", "git clean -fd", "git add -A && git commit -m x"]


def payload(box, command, number=0):
    call = {"session_id": f"s{number}", "hook_event_name": "PreToolUse", "cwd": str(box.repo), "tool_name": "Bash"}
    return json.dumps(call | {"tool_input": {"command": command}}).encode()


def installed(box):
    measure(box, [LORIMER, "init", "--yes", "--targets", "claude-code"])
    return ["/bin/sh", "-c", box.command("PreToolUse")]


def harmless():
    with sandbox() as box:
        box.commit({"src/a.py": ""})
        commands = {
            "bare": [sys.executable, "-I", "-S", "-c", "pass"],
            "ours": installed(box),
            "theirs": [rival("cc-safety-net", "cc-safety-net@2.4.5"), "hook", "--claude-code"],
        }
        times = {name: [] for name in commands}
        for _ in range(ROUNDS):
            for name, command in commands.items():
                cost = measure(box, command, stdin=payload(box, HARMLESS))
                assert cost.output == b"", cost.output
                times[name].append(cost.wall * 1000)
        assert sum("decision" in record for record in box.log()) == ROUNDS
    bare, ours, theirs = (median(times[name]) for name in commands)
    return [
        report("hook / bare interpreter", ours / bare, 3, f"{ours:.1f} ms and {bare:.1f} ms"),
        report("hook / cc-safety-net", ours / theirs, 0.5, f"{theirs:.1f} ms"),
    ]


def consulting_git():
    with sandbox() as box:
        box.commit({f"src/p{n % 500}/f{n}.py": f"x = {n}\n" for n in range(50_000)})
        hook = installed(box)
        box.commit()
        box.write({"src/p7/f7.py": "changed\n", "notes.txt": "untracked\n"})
        box.git("status")
        for command in CONSULTING_GIT:
            costs = [measure(box, hook, stdin=payload(box, command, n)) for n in range(40)]
            assert all((b'"deny"' in cost.output) != ("commit" in command) for cost in costs)
            print(
                f"     p95 among 50,000 files: {quantiles([c.wall for c in costs], n=20)[-1] * 1000:.0f} ms, {command}"
            )


def main():
    results = harmless()
    consulting_git()
    return all(results)
