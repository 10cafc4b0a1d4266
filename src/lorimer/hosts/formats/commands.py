"""Slash commands. The source has Claude Code's format: `$ARGUMENTS`, and !`command` for a command's output."""

import re

from lorimer.hosts.formats import base
from lorimer.hosts.formats.base import Format, Reading
from lorimer.source.model import Item

MANUAL = "disable-model-invocation"


def _from_braces(body: str) -> str:
    return re.sub(r"!\{([^{}`\n]*)\}", r"!`\1`", body.replace("{{args}}", "$ARGUMENTS"))


def _to_braces(body: str) -> str:
    return re.sub(r"(?<!\S)!`([^{}`\n]*)`", r"!{\1}", body).replace("$ARGUMENTS", "{{args}}")


def _manual(reading: Reading, name: str) -> Reading:
    """Outside Claude Code only a person can start a command."""
    shared = {key: reading.meta.pop(key, None) for key in ("description", "argument-hint")}
    return base.restate(reading, name, shared | {MANUAL: True})


def _write_claude(item: Item, body: str, notes: list[str]) -> str:
    # Without a description Claude Code lists the first line, which is now a comment.
    return base.write_markdown(base.native_meta(item) | {"description": item.description or item.name}, body)


def _markdown(name: str, keys: tuple[str, ...], *, braces: bool = False) -> Format[Item]:
    def read(text: str) -> Reading:
        reading = _manual(base.read_markdown(text), name)
        reading.body = _from_braces(reading.body) if braces else reading.body
        return reading

    def write(item: Item, body: str, notes: list[str]) -> str:
        base.note_dropped(item, {*keys, MANUAL, "argument-hint"}, notes)
        meta = {key: item.meta.get(key) for key in keys} | item.extras(name)
        return base.write_markdown(meta, _to_braces(body) if braces else body)

    return Format(read, write)


def _read_gemini(text: str) -> Reading:
    reading = _manual(base.read_toml(text, "prompt"), "gemini")
    reading.body = _from_braces(reading.body)
    return reading


def _write_gemini(item: Item, body: str, notes: list[str]) -> str:
    base.note_dropped(item, {MANUAL, "argument-hint"}, notes)
    meta = {"description": item.description or None} | item.extras("gemini")
    return base.write_toml(meta, "prompt", _to_braces(body))


FORMATS: dict[str, Format[Item]] = {
    "claude": Format(base.read_markdown, _write_claude),
    "gemini": Format(_read_gemini, _write_gemini),
    "opencode": _markdown("opencode", ("description",)),
    "copilot": _markdown("copilot", ("description", "argument-hint")),
    "cursor": _markdown("cursor", ()),
    "qwen": _markdown("qwen", ("description",), braces=True),
}
