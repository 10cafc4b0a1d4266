"""The fallback parser never fails, invents no word, and finds a plain command that follows whatever came before."""

import json
import re

from fuzz import DATA
from lorimer.shell.fallback import parse_loosely

WORDS = ["&&", "||", "<<", "<<<", "2>&1", "$(", "${", "$'", "`", "\\\n", "for ", " in ", "; do ", "; done", "while "]
WORDS += ["function ", "() {", "; }", "case ", "esac", "if ", "; then ", "; fi", "<(", "((", "[[ ", "! "]


def seeds():
    """Commands as text. Nothing runs them."""
    for name in ("guard.jsonl", "writes.jsonl", "more-writes.jsonl"):
        for line in (DATA / name).read_text(encoding="utf-8").splitlines():
            yield json.loads(line)["command"].encode()


def _nodes(node):
    todo = [node]
    while todo:
        yield (node := todo.pop())
        todo += node.children


def check(data):
    text = data.decode("utf-8", "replace").replace("\r", "")
    if text.count("(") + text.count("{") > 100:
        return  # the shell target covers nesting that exhausts the stack
    words = [word for node in _nodes(parse_loosely(text)) for word in node.words]
    assert all(word in text or word in (":", '"$@"') for word in words)
    assert ["first", "one"] in [node.words for node in _nodes(parse_loosely(f"first one; {text}"))]
    if not set(text) & set("'\"`\\$") and not re.search(r"[<>=!@+]\(", text):  # nothing can be left open
        assert any("last" in node.words for node in _nodes(parse_loosely(f"{text} x\n: last")))
