import io
import json
import os
import shutil
import sqlite3
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorimer import hosts
from lorimer.hosts.transcripts import lines, read_usage
from lorimer.hosts.transcripts.model import Cursor
from lorimer.hosts.transcripts.tools import commits_in
from lorimer.insight.usage.batches import batches
from lorimer.insight.usage.collect import collect
from tests.support.transcript_records import NOON, NOON_SECONDS, PLACES, add, answer, call, recorded, result
from tests.support.transcripts import Collector, jsonl


@pytest.fixture
def usage(box):
    return Collector(box.repo)


@pytest.mark.parametrize("host", ["codex", "gemini", "copilot"])
def test_recorded_sessions(box, usage, host):
    recorded(box, host)
    counts = usage.collect()
    [summary] = usage.logged
    responses = summary["responses"]
    assert counts["torn"] == counts["unknown"] == 0 and responses >= 5
    assert summary["input_tokens"] == sum(range(601, 601 + responses))
    assert (summary["output_tokens"], summary["cache_read_tokens"]) == (50 * responses, 400 * responses)
    assert summary["wrote"] == ["new.txt", *["new2.txt"] * (host == "codex"), "src/app.py"]
    assert summary["prompt_tokens"] == 1001
    assert summary["tool_calls"] == responses - 1 and summary["cost_usd"] > 0
    assert sum(r.input_tokens for r in read_usage(host, str(box.home))) == summary["input_tokens"]


@pytest.mark.parametrize("host", PLACES)
def test_reading_in_pieces_equals_reading_at_once(box, usage, host, monkeypatch):
    monkeypatch.setenv(PLACES[host][0], str(box.top / "elsewhere"))
    path = recorded(box, host, box.top / "elsewhere")
    whole = path.read_bytes()
    for end in [*range(0, len(whole), 701), len(whole)]:
        path.write_bytes(whole[:end])
        counts = usage.collect()
    [pieces], logged = usage.latest, usage.logged
    usage.lose_index()
    assert usage.collect() == counts and usage.logged == logged and len(logged) > 2
    shutil.rmtree(usage.project.state)
    assert usage.collect() == counts
    [at_once] = usage.logged
    assert {name for name in at_once if at_once[name] != pieces.get(name)} <= {"id", "time", "counted"}


@pytest.mark.parametrize("host", PLACES)
def test_a_field_of_another_type_is_survived(box, usage, host):
    def spoiled(value, junk):
        yield junk
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            for inner in spoiled(value[key], junk):
                yield value | {key: inner} if isinstance(value, dict) else [*value[:key], inner, *value[key + 1 :]]

    path = recorded(box, host)
    records = [json.loads(line) for line in path.read_text().splitlines()[:45]]
    with path.open("a") as file:
        for junk in (None, -1e30, "\ud800", [[]]):
            file.writelines(
                jsonl(*spoiled(record, junk)) for record in records if "hook" not in str(record.get("type"))
            )
    assert usage.collect()["unknown"] > 0 and usage.total() > 0
    cursor = Cursor()
    assert calls_of(box, host, cursor) and cursor.unknown > 0


def calls_of(box, host, cursor):
    [transcript] = hosts.adapter(host).find_transcripts(str(box.home), {}, [])
    return [happening.time for happening in transcript.read_calls(lambda _: True, cursor)]


@pytest.mark.parametrize("host", PLACES)
@pytest.mark.parametrize("damage", [b'"\xff"', b'"\t"', b'"\\ud800"', b"NaN"])
def test_broken_text_in_one_field_costs_no_record(box, host, damage):
    path, cursor = recorded(box, host), Cursor()
    before = list(read_usage(host, str(box.home))), calls_of(box, host, cursor)
    path.write_bytes(path.read_bytes().replace(b'"type":', b'"odd":%s,"type":' % damage))
    assert damage in path.read_bytes() and all(before)
    assert (list(read_usage(host, str(box.home))), calls_of(box, host, cursor)) == before and not cursor.unknown


def test_bad_lines_are_counted_and_the_largest_copy_wins(box, usage):
    add(box, "a", answer(box, "m1", 1), {"type": "from-the-future"}, text='{"type": "assis\n\n[1]\n')
    assert usage.total() == 1
    add(box, "a", answer(box, "m1", 50), answer(box, "m1", 7), answer(box, "m2", model="<synthetic>"), text='{"ty')
    assert usage.collect() == {"files": 1, "lines": 8, "torn": 3, "unknown": 1}
    assert (usage.total(), usage.total("responses")) == (50, 1)


@pytest.mark.parametrize("marked", [{}, {"requestSessionId": "s1"}])
def test_a_fork_of_a_pruned_parent_is_not_counted_again(box, usage, marked):
    first = answer(box, "m1", 10, call("t1", "Read"))
    parent = add(box, "s1", first, answer(box, "m2", 20))
    assert usage.total() == 30
    add(box, "s2", first | {"sessionId": "s2"} | marked, answer(box, "m3", 5, sessionId="s2"))
    parent.unlink()
    usage.lose_index()
    assert usage.total() == 35 and usage.total("tool_calls") == 1
    assert [(r["session"], r["output_tokens"]) for r in usage.logged] == [("s1", 30), ("s2", 5)]


def test_a_subagent_counts_to_its_parent_without_its_replay(box, usage):
    replay = answer(box, "m1", isSidechain=True, requestId="other")
    add(box, "s1/subagents/agent-a", replay, answer(box, "m2", 3, isSidechain=True))
    add(box, "s1", answer(box, "m1"))
    assert usage.total() == 13 and len(usage.latest) == 1
    assert len(list(read_usage("claude-code", str(box.home)))) == 2


@pytest.mark.parametrize("rebuilt", [False, True])
@pytest.mark.parametrize("kept", [1, 4])
def test_a_replaced_file_adds_to_what_it_held(box, usage, rebuilt, kept):
    path = add(box, "s1", answer(box, "m1"), answer(box, "m2"))
    each = usage.total("cost_usd") / 2
    path.write_text(jsonl(*(answer(box, f"n{n}") for n in range(kept))))
    if rebuilt:
        usage.lose_index()
    assert usage.total("responses") == 2 + kept and usage.total("cost_usd") == pytest.approx(each * (2 + kept))
    assert usage.latest[0]["prompt_tokens"] == 100


def test_a_rolled_back_index_logs_nothing_twice(box, usage):
    usage.collect()
    add(box, "s1", answer(box, "m1"))
    collect(usage.project, usage.db, since=0)
    usage.db.rollback()
    assert usage.total() == 10 and len(usage.logged) == 1


def test_hours_models_and_retention(box, usage):
    old = answer(box, "m0", timestamp="2026-12-25T08:59:59+01:00")
    os.utime(add(box, "s1", old, answer(box, "m1"), answer(box, "m2", model="home-made")), (NOON_SECONDS,) * 2)
    usage.collect(since=NOON_SECONDS - 60)
    assert [("cost_usd" in r, "prompt_tokens" in r) for r in usage.logged] == [(True, False), (False, False)]
    usage.collect()
    assert [(r["hour"], r["prompt_tokens"]) for r in usage.logged[2:]] == [("2026-12-25T07", 100)]
    assert usage.collect(since=NOON_SECONDS + 7200)["files"] == 0
    assert usage.db.execute("SELECT count(*) FROM transcript_items").fetchone()[0] == 0


def test_only_the_projects_sessions_count(box, usage):
    box.commit()
    folders = [box.repo / "src", f"{box.repo}.worktrees/removed", box.top / "linked", f"{box.repo}-other", box.home]
    for n, folder in enumerate(folders):
        write = call(f"t{n}", "Write", file_path=f"{n}.py")
        add(box, f"s{n}", answer(box, f"m{n}", 10**n, write, cwd=str(folder)), result(f"t{n}"))
    assert usage.total() == 11
    box.git("worktree", "add", "-q", str(box.top / "linked"))
    assert usage.total() == 111 and usage.latest[0]["wrote"] == ["1.py", "2.py", "src/0.py"]


def test_commits_and_writes_count_when_they_succeed_and_no_text_is_kept(box, usage):
    secret = "ghp_" + "Zx81Qw7Er5Ty3Ui9Op2As4Df6Gh0JkLm8NbV"
    calls = [
        (call("a", "Bash", command=f"git commit -qm {secret}"), "", False),
        (call("b", "Bash", command="git commit -m x && git push"), "[main 1a2b3c4] x\nrejected", True),
        (call("c", "Bash", command="git commit -m x; git status"), "nothing to commit", False),
        (call("d", "Bash", command="git commit -m x"), "denied", True),
        (call("e", "Edit", file_path="denied.py"), "denied", True),
        (call("f", "Write", file_path="/etc/outside", content=secret), secret, False),
        (call("g", "Write", file_path=f"{secret}.txt"), "", False),
    ]
    add(box, "s1", answer(box, "m1", 10, *(block for block, *_ in calls)))
    assert usage.total("commits") == 0 and secret.encode() not in usage.db.serialize()
    add(box, "s1", *(result(block["id"], *rest) for block, *rest in calls))
    assert (usage.total("commits"), usage.total("tool_calls")) == (2, 7)
    assert usage.latest[0]["wrote"] == ["[redacted].txt"]
    assert secret.encode() not in usage.db.serialize() and not box.holding(secret, box.state)


@pytest.mark.parametrize(
    ("command", "commits"),
    [
        ("cd x && git -C y -c a=b commit -m \"$(cat <<'E'\ngit commit\nE\n)\"", 1),
        (["bash", "-lc", "git commit -m a; git commit -m b"], 2),
        ("echo git commit; git log --grep commit; git commit --dry-run", 0),
    ],
)
def test_what_is_a_commit(command, commits):
    assert commits_in(command) == commits


@pytest.mark.slow
def test_a_huge_line_is_counted_in_little_memory(box, usage):
    write = call("t1", "Write", content='a "quoted" \\ 한글\n' * 1_500_000, file_path="big.txt")
    add(box, "s1", answer(box, "m1", 10, write, model="home-made"), result("t1"))
    tracemalloc.start()
    counts = usage.collect()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts["torn"] == 0 and usage.latest[0]["wrote"] == ["big.txt"] and peak < 45e6


@given(st.lists(st.text('a"\\\n한', max_size=30), max_size=4), st.integers(1, 9), st.booleans())
def test_an_outline_keeps_the_start_of_each_string(strings, size, escaped):
    file = io.BytesIO(json.dumps(strings, ensure_ascii=escaped).encode() + b"\nnext")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "MAX_STRING", 40)
        text, ended = lines._outline(file.readline(size), lambda _: file.readline(size))
    assert ended and file.read() == b"next"
    for kept, whole in zip(json.loads(text.decode(errors="ignore")), strings, strict=True):
        assert whole.startswith(kept) and len(kept) >= min(len(whole), 5)


def test_older_codex_totals_archives_and_forks(box, usage):
    def line(kind, **payload):
        return {"timestamp": NOON, "type": kind, "payload": payload}

    def total(n):
        figures = {"input_tokens": 100 * n, "cached_input_tokens": 40 * n, "output_tokens": 10 * n}
        return line("event_msg", type="token_count", info={"total_token_usage": figures})

    parent = [line("session_meta", id="a", cwd=str(box.repo)), line("turn_context", model="gpt-5-codex")]
    parent += [total(1), total(1), total(2), line("event_msg", type="token_count", info=None)]
    fork = [line("session_meta", id="b", forked_from_id="a", cwd=str(box.repo)), *parent, total(3)]
    other = [line("session_meta", id="c", cwd=str(box.repo)), total(1)]
    box.write(
        {"1.jsonl": jsonl(*parent), "2.jsonl": jsonl(*fork), "3.jsonl": jsonl(*other)}, box.home / ".codex/sessions"
    )
    usage.collect()
    (box.home / ".codex/sessions").rename(box.home / ".codex/archived_sessions")
    assert usage.collect()["files"] == 3
    assert [(r["session"], r["input_tokens"]) for r in usage.logged] == [("a", 120), ("b", 60), ("c", 60)]


def test_a_codex_fork_that_replays_totals_without_their_turn(box, usage):
    def line(kind, **payload):
        return {"timestamp": NOON, "type": kind, "payload": payload}

    def total(n):
        return line("event_msg", type="token_count", info={"total_token_usage": {"output_tokens": 10 * n}})

    parent = [line("session_meta", id="a", cwd=str(box.repo)), line("turn_context", turn_id="t1"), total(1), total(2)]
    fork = [line("session_meta", id="b", forked_from_id="a", cwd=str(box.repo)), total(1), total(2)]
    fork += [line("turn_context", turn_id="t2"), total(3)]
    box.write({"1.jsonl": jsonl(*parent), "2.jsonl": jsonl(*fork)}, box.home / ".codex/sessions")
    assert usage.total() == sum(response.output_tokens for response in read_usage("codex", str(box.home))) == 30


def test_an_advisors_tokens_count_under_its_own_model(box, usage):
    record = answer(box, "m1", 10)
    advice = {"type": "advisor_message", "model": "claude-opus-4-1", "input_tokens": 5000, "output_tokens": 70}
    record["message"]["usage"]["iterations"] = [{"type": "message", "output_tokens": 10}, advice]
    add(box, "a", record, record)
    usage.collect()
    assert {r["model"]: r["output_tokens"] for r in usage.latest} == {"claude-sonnet-4-5": 10, "claude-opus-4-1": 70}


def test_older_copilot_and_gemini_files(box, usage):
    path = recorded(box, "copilot")
    path.write_text("".join(line for line in path.read_text().splitlines(True) if "usage_record" not in line))
    assert (usage.total("input_tokens"), usage.total("responses")) == (8036 - 3200, 8)
    path = recorded(box, "gemini")
    header, *rest = map(json.loads, path.read_text().splitlines())
    path.with_suffix(".json").write_text(json.dumps(header | {"messages": rest}, indent=2))
    path.unlink()
    both = usage.total()
    recorded(box, "gemini")
    assert usage.total() == both > 400


@pytest.mark.parametrize("running", [False, True])
def test_opencodes_database_is_left_untouched(box, usage, running):
    folder = box.home / ".local/share/opencode"
    folder.mkdir(parents=True)
    db = sqlite3.connect(box.top / "opencode.db", isolation_level=None)
    db.executescript(
        "PRAGMA journal_mode = WAL; CREATE TABLE session (id, parent_id, directory, time_created, time_updated);"
        "CREATE TABLE message (id, session_id, time_created, time_updated, data); CREATE TABLE part (message_id, data)"
    )
    message = {"role": "assistant", "time": {"created": 5, "completed": 6}, "tokens": {"output": 4, "reasoning": 3}}
    db.execute("INSERT INTO session VALUES ('s', NULL, ?, 1, 9)", [str(box.repo)])
    db.executemany("INSERT INTO message VALUES (?, 's', 5, 6, ?)", [("a", json.dumps(message)), ("b", "{")])
    if not running:
        db.close()
    for file in box.top.glob("opencode.db*"):
        shutil.copy(file, folder)
    db.close()
    before = box.tree(folder)
    assert usage.total() == 7 and usage.collect()["torn"] == 1 and box.tree(folder) == before
    shutil.rmtree(folder)
    box.write({"opencode.db": "not a database" * 100}, folder)
    assert usage.collect() == {"files": 0, "lines": 0, "torn": 1, "unknown": 0}


def spread_history(box):
    """Forks and replays lie in other files than their originals, so the order of reading matters."""
    for host in PLACES:
        recorded(box, host)
    for number in range(9):
        write = call(f"c{number}", "Write", file_path=str(box.repo / f"f{number}.py"))
        own = answer(box, f"m{number}", 10 + number, write, sessionId=f"s{number}")
        copy = answer(box, f"m{number // 2}", 30 + number, sessionId=f"s{number}")
        add(box, f"s{number}", own, result(f"c{number}"), copy, text="torn\n")
        add(box, f"agent-{number}", own | {"isSidechain": True, "requestId": "again"})


@pytest.mark.skipif(not hasattr(os, "fork"), reason="one process reads where there is no fork")
@pytest.mark.parametrize("workers_fail", [False, True])
def test_reading_on_many_cores_equals_reading_on_one(box, usage, monkeypatch, workers_fail):
    def read_afresh():
        shutil.rmtree(usage.project.state, ignore_errors=True)
        return usage.collect(), [summary | {"id": "", "time": ""} for summary in usage.logged]

    def noting(*given):
        (box.top / f"reader-{os.getpid()}").touch()
        for batch in batches(*given):
            yield batch
            if workers_fail and os.getpid() != parent:
                os._exit(1)

    spread_history(box)
    alone, parent = read_afresh(), os.getpid()
    monkeypatch.setattr("lorimer.insight.usage.collect.BYTES_A_WORKER", 1)
    monkeypatch.setattr("lorimer.insight.usage.collect.batches", noting)
    monkeypatch.setattr("lorimer.core.parallel.usable_cores", lambda: 3)
    assert read_afresh() == alone and alone[0]["torn"] == 9
    assert len(list(box.top.glob("reader-*"))) == 3 + int(workers_fail)
