"""Writes a seeded log of plausible agent sessions, for tests and benchmarks that need many events."""

import json
import random
import time
from pathlib import Path

from lorimer.core.clock import timestamp

RULES = ["files", "git", "commit_guard", "secret_guard", "push_guard", "database"]
COMMANDS = ["git status", "ls src", "pytest -q", "git diff", "npm run lint", "grep -rn order src"]


def records(events, days, seed, end):
    chance = random.Random(seed)
    for number in range(0, events, 2):
        session = number // 200
        host = ("claude-code", "codex", "gemini")[session % 3]
        at = timestamp(end - days * 86400 * (1 - number / events))
        common = {"schema": 1, "time": at, "host": host, "session": f"s{session}", "call": f"c{number}"}
        common |= {"decision": "none", "ms": round(chance.lognormvariate(2, 0.5), 1)}
        path = f"src/part{chance.randrange(40)}/file{chance.randrange(50)}.py"
        writes = chance.random() < 0.3
        call = {"tool": "Edit", "paths": [path]} if writes else {"tool": "Bash", "command": chance.choice(COMMANDS)}
        verdict = {"decision": "deny", "rules": [chance.choice(RULES)], "reason": "Lorimer: this would lose work."}
        yield common | {"id": f"a{number}", "event": "before_tool"} | call | (verdict if chance.random() < 0.01 else {})
        if number % 200 < 198:
            yield common | {"id": f"b{number}", "event": "after_tool"} | call | ({"wrote": [path]} if writes else {})
            continue
        usage = {"event": "usage", "hour": at[:13], "model": "claude-sonnet-4-5", "cost_usd": 0.4, "tool_calls": 1}
        yield {key: common[key] for key in ("schema", "time", "host", "session")} | usage | {"output_tokens": 9000}


def write_traffic(state, events, *, days=28, seed=1):
    folder = Path(state) / "log"
    folder.mkdir(parents=True, exist_ok=True)
    files = {}
    for record in records(events, days, seed, time.time()):
        month = record["time"][:7]
        if month not in files:
            files[month] = (folder / f"{month}.jsonl").open("a")
        files[month].write(json.dumps(record, separators=(",", ":")) + "\n")
    for file in files.values():
        file.close()
