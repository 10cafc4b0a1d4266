"""Any text parses; what is written back is valid YAML with the same keys, values and body."""

import contextlib
import json

import yaml

from lorimer.core import frontmatter, text
from lorimer.core.errors import LorimerError
from lorimer.source.parts import split_rule
from lorimer.source.rules import parse_rule

WORDS = ["---\n", "paths:", "globs: ", "description: ", "forbid:\n", "  - ", "pattern: ", "<!--", "-->", "**/*", ": "]
WORDS += ["!!", "&a ", "*a", "|\n", ">-\n", "load: ", "folder: ", "null", "0x1", "1e3", ".nan", "\u2028", "\x85", "한"]


def seeds():
    yield b"---\ndescription: Deploy: ship it\nglobs: **/*.{ts,js}\n# why\nalwaysApply: false\n---\nBody\n"
    yield b"---\npaths:\n  - src/**\nforbid:\n  - pattern: 'a\\.b'\n    message: No.\n---\n\n# Title\n"
    yield b'<!-- note -->\n---\nname: "x"\n---\n---\ndescription: |\n  two\n  lines\nhosts: {a: {b: 1}}\n---\nText'


def _same(one, other):
    return json.dumps(one) == json.dumps(other)  # NaN is not equal to itself


def check(data):
    try:
        given = text.decode(data)
    except LorimerError:
        return
    document = frontmatter.parse(given)
    if document.body:
        assert given.split("\n")[document.body_line - 1].startswith(document.body.partition("\n")[0])
    if document.meta:
        again = frontmatter.parse(document.render({"description": "set"}, "Body"))
        wanted = {key: value for key, value in (document.meta | {"description": "set"}).items() if value is not None}
        assert _same({key: again.meta.get(key) for key in wanted}, wanted), (again.meta, wanted)
    meta = {"description": given, "paths": [given], "hosts": {"codex": given}}
    written = frontmatter.dump(meta)
    assert yaml.safe_load(written) == meta
    read = frontmatter.parse(frontmatter.join(written, "Body"))
    assert (read.meta, read.body) == (meta, "Body"), read
    with contextlib.suppress(LorimerError):
        split_rule(parse_rule("rule", "rule.md", given, []))
