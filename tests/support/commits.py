"""Runs git commands in a sandbox as an agent would: between the two real hook events."""

import subprocess


def agent_runs(box, command, *, meanwhile=None, **fields):
    """Returns HEAD afterwards. `meanwhile` is what a person does while the call waits for permission."""
    box.calls += 1
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"t{box.calls}"} | fields
    answer = box.hook("PreToolUse", **{"model": "claude-test-1"} | call)
    assert not answer.denied and not answer.notice, answer.raw
    if meanwhile:
        meanwhile()
    done = subprocess.run(["bash", "-c", command], cwd=box.repo, env=box.env, capture_output=True, text=True)
    if done.returncode:
        answer = box.hook("PostToolUseFailure", error=done.stdout + done.stderr, **call)
    else:
        answer = box.hook("PostToolUse", tool_response={"stdout": done.stdout, "stderr": done.stderr}, **call)
    assert not answer.notice, answer.raw
    return box.git("rev-parse", "HEAD")


def agent_commits(box, name, text=None, **fields):
    box.write({name: text or "".join(f"{name} line {number}\n" for number in range(10))})
    box.git("add", name)
    return agent_runs(box, f"git commit -qm 'Add {name}'", **fields)


def person_commits(box, files, message="By hand"):
    box.write(files)
    box.git("add", *files)
    box.git("commit", "-qm", message, "--", *files)
    return box.git("rev-parse", "HEAD")


def explained(box, revision="HEAD"):
    return box.lorimer("explain", "--commit", revision, "--format", "json").json


def on_a_branch(box, files=None):
    box.init("claude-code", files)
    box.commit()
    box.git("switch", "-qc", "feature")
    return box
