"""Moves edits that were made to generated files back into the source."""

import difflib
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from lorimer.core import frontmatter, jsonc
from lorimer.core.errors import ConflictError, LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.core.text import load
from lorimer.hosts.formats import BY_KIND, mcp, placeholders
from lorimer.hosts.formats.base import Reading, read_markdown
from lorimer.prose import markdown
from lorimer.source.files import read_through
from lorimer.source.lock import Lock
from lorimer.source.model import Harness
from lorimer.source.servers import MCP, editing_servers
from lorimer.sync.formatting import unformatted
from lorimer.sync.output import INDEX, ROUTES, Compiled, Excerpt, Output, SettingsEntry, split_excerpts
from lorimer.sync.overrides import override
from lorimer.sync.reconcile import Conflict, edited_text
from lorimer.sync.seals import Written
from lorimer.sync.secrets import lift_secrets
from lorimer.sync.settings import open_settings, value_digest
from lorimer.sync.skill_changes import skill_changes

NOTES = f"{SOURCE}/rules/notes.md"
_LIST_FORMATTING = re.compile(r"[\s\\*_-]")
Hunk = tuple[int, int, tuple[str, ...]]


def _hunks(before: str, after: str) -> list[Hunk]:
    old, new = before.split("\n"), after.split("\n")
    opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(i, j, tuple(new[k:n])) for tag, i, j, k, n in opcodes if tag != "equal"]


def _added_to_list(base: str, text: str) -> list[str] | None:
    """The passages that were added to a generated list. None when it was changed, other than by a formatter."""
    old, new = ([_LIST_FORMATTING.sub("", line) for line in whole.split("\n")] for whole in (base, text))
    opcodes = [op for op in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if op[0] != "equal"]
    if any(any(old[i:j]) for _, i, j, _, _ in opcodes):
        return None
    return ["\n".join(text.split("\n")[k:n]).strip() for _, _, _, k, n in opcodes if any(new[k:n])]


def _with_imports(new: tuple[str, ...], old: list[str]) -> list[str]:
    """The compiler writes `@path` as a code span. In an edited line it is still the import that it was."""
    lines = list(new)
    for target in markdown.imports("\n".join(old)):
        lines = [line.replace(f"`{target}`", "@" + target.replace(" ", "\\ ")) for line in lines]
    return lines


@dataclass
class _SourceEdit:
    hunks: list[Hunk] = field(default_factory=list)
    meta: dict[str, object] = field(default_factory=dict)


class Adopter:
    def __init__(self, plan: Plan, harness: Harness, compiled: Compiled, lock: Lock) -> None:
        self.plan = plan
        self.packs = harness.packs
        self.sync_command = harness.scope.sync_command
        self.servers_file = harness.servers_file
        self.split = {rule.file: rule.lines for rule in harness.rules if rule.lines}
        self.compiled = compiled
        self.lock = lock
        self.edits: dict[str, _SourceEdit] = {}
        self.loose: list[str] = []
        """Text that was added outside every excerpt."""
        self.whole: dict[str, object] = {}

    def adopt(self, conflicts: Iterable[Conflict]) -> set[str]:
        """Plan the changes to the source. Returns the files and entries that are now safe to write over."""
        absorbed = set()
        for conflict in conflicts:
            if conflict.kind != "edited":
                continue
            if conflict.entry:
                self._server(conflict.entry)
            else:
                self._file(self.compiled.outputs[conflict.path])
            absorbed.add(conflict.entry.id if conflict.entry else conflict.path)
        self._skill_files()
        for source, edit in self.edits.items():
            self._write_source(source, edit)
        if self.loose:
            existing = edited_text(self.plan, NOTES).rstrip() if self.plan.read(NOTES) else ""
            self.plan.write(NOTES, ("\n\n".join(filter(None, [existing, *dict.fromkeys(self.loose)])) + "\n").encode())
        return absorbed

    def _refuse(self, path: str, why: str) -> ConflictError:
        remedy = f"Make the edit in the source by hand, then run `{self.sync_command} --apply --force`."
        return ConflictError(f"cannot be adopted: {why}", file=path, remedy=remedy)

    def _agree(self, path: str, what: str, value: object) -> None:
        if self.whole.setdefault(what, value) != value:
            raise self._refuse(path, f"another file changes {what} in another way")

    def _file(self, output: Output) -> None:
        path, kind = output.path, output.format.kind
        written = Written(self.lock, path)
        unchanged = not written.records or written.is_whole(output.data)
        if kind == "pointer" and "/" not in path:
            self.loose.append(edited_text(self.plan, path).replace(output.data.decode().strip(), "").strip())
        elif kind in ("", "pointer", "plugin"):
            raise self._refuse(path, "it has no text from the source")
        elif not unchanged and not (kind == "root" and len(written.sources) > 1):
            raise self._refuse(path, f"{output.sources[0]} has changed too")
        elif kind == "copy":
            blob = read_through(self.plan, path)
            assert blob is not None
            self._agree(path, output.sources[0], blob.data)
            self.plan.write(self._real(output.sources[0]), blob.data, executable=blob.executable)
        else:
            self._markdown(output, written)

    def _skill_files(self) -> None:
        for change in skill_changes(self.plan, self.compiled, self.lock):
            source = f"{posixpath.dirname(change.skill)}/{change.name}"
            if change.is_stale:
                raise self._refuse(change.path, f"{source} has changed too")
            blob = self.plan.read(change.path)
            self._agree(change.path, source, blob and blob.data)
            self.plan.put(f"{posixpath.dirname(self._real(change.skill))}/{change.name}", blob)

    def _read(self, output: Output, text: str) -> Reading:
        kind, name = output.format
        try:
            if kind == "root":
                return Reading({}, text)
            return read_markdown(text) if kind == "skills" else BY_KIND[kind][name].read(text)
        except LorimerError as error:
            raise self._refuse(output.path, f"it {error.message}") from None

    def _markdown(self, output: Output, written: Written) -> None:
        path = output.path
        before, after = self._read(output, output.data.decode()), self._read(output, edited_text(self.plan, path))
        if output.swapped:
            meant, shown = output.swapped
            before.body, after.body = before.body.replace(shown, meant), after.body.replace(shown, meant)
        if output.counts_from_one and not placeholders.counts_from_one(before.body):
            before.body, after.body = (placeholders.counted_from(each.body, 0, 1) for each in (before, after))
        wanted = {excerpt.source: excerpt.text for excerpt in split_excerpts(before.body)[1]}
        lead, excerpts = split_excerpts(after.body)
        recorded = written.sources if output.format.kind == "root" else set()
        if (
            not excerpts and len(wanted) == 1 and len(recorded) < 2
        ):  # the marker went, and there is only one place to go
            self._excerpt(path, output.sources[0], wanted[output.sources[0]], lead)
        elif sorted(excerpt.source for excerpt in excerpts) != sorted(recorded or wanted):
            raise self._refuse(path, "a `Generated by Lorimer` line was removed, added or changed")
        elif lead and output.format.kind == "root" and "/" not in path.removeprefix(".github/"):
            self.loose.append(lead)
        elif lead and output.sources[0] in self.split:
            raise self._refuse(path, "text was added above the `Generated by Lorimer` line")
        elif lead:
            self.edits.setdefault(output.sources[0], _SourceEdit()).hunks.append((0, 0, (*lead.split("\n"), "")))
        for excerpt in excerpts:
            base = wanted.get(excerpt.source)
            if base is not None and unformatted(path, excerpt.text) == unformatted(path, base):
                continue
            if recorded and written.has_excerpt(excerpt):
                continue
            if base is None or (recorded and not written.has_excerpt(Excerpt(excerpt.source, base))):
                raise self._refuse(path, f"{excerpt.source} has changed too")
            self._excerpt(path, excerpt.source, base, excerpt.text)
        if after.comments != before.comments:
            raise self._refuse(path, "a comment in its frontmatter was changed")
        self._meta(output, before.meta, after.meta)

    def _excerpt(self, path: str, source: str, base: str, text: str) -> None:
        hunks = _hunks(base, text if base.startswith("\n") else text.lstrip("\n"))  # formatters add a blank line
        if source in (INDEX, ROUTES) and (added := _added_to_list(base, text)) is not None:
            self.loose += added
        elif lines := self.split.get(source):
            edit = self.edits.setdefault(source.rpartition("#")[0] if "#" in source else source, _SourceEdit())
            for start, end, new in hunks:
                first = lines[start] if start < end or not start else lines[start - 1] + 1
                if start < end and lines[end - 1] - first != end - 1 - start:
                    raise self._refuse(path, f"the edit spans an on-demand part of {source}")
                edit.hunks.append((first, first + end - start, new))
        elif not markdown.is_markdown(source):
            raise self._refuse(path, f"the edit is in text that comes from {source}")
        else:
            self.edits.setdefault(source, _SourceEdit()).hunks += hunks

    def _meta(self, output: Output, before: dict[str, Any], after: dict[str, Any]) -> None:
        source = output.sources[0]
        changed = {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}
        dressed = output.format.kind == "skills" and not all("/skills/" in name for name in output.sources)
        converted = output.format.kind != "skills" and f"/{output.format.kind}/" not in source
        converted |= output.format.kind != "skills" and source in self.compiled.places
        if changed and (dressed or (converted and set(changed) != {"description"})):
            raise self._refuse(output.path, f"`{next(iter(changed))}` is worked out from {source}")
        for key, value in changed.items():
            if key == "hosts":
                kept = frontmatter.parse(edited_text(self.plan, self._real(source))).meta.get("hosts") or {}
                others = {name: extras for name, extras in kept.items() if name not in before.get(key, {})}
                value = (others | (value or {})) or None
            self._agree(output.path, f"`{key}` of {source}", value)
            self.edits.setdefault(source, _SourceEdit()).meta[key] = value

    def _real(self, source: str) -> str:
        """The file to write. A pack's block is first copied into the project, where it overrides the pack's."""
        return override(self.plan, self.packs, source) or self.plan.resolve(source) or source

    def _write_source(self, source: str, edit: _SourceEdit) -> None:
        blob = read_through(self.plan, self._real(source))
        assert blob is not None
        saved = load(blob.data, source)
        document = frontmatter.parse(saved.text)
        own = (source.startswith(SOURCE) or source in self.compiled.places) and document.preamble
        lines = (document.text if own else document.body).split("\n")
        limit = len(lines)
        above = "\n".join(lines[: max((end for _, end, _ in edit.hunks), default=0)])
        if "Lorimer: begin" in above:  # the generated text has no block, so its lines are counted differently
            raise self._refuse(source, "the edit is below Lorimer's block")
        for start, end, new in sorted(dict.fromkeys(edit.hunks), key=lambda hunk: hunk[:2])[::-1]:
            if end > limit:
                raise self._refuse(source, "two generated files change the same lines in different ways")
            lines[start:end], limit = _with_imports(new, lines[start:end]), start
        body = "\n".join(lines).strip("\n")
        if edit.meta or own:
            text = frontmatter.Document(body, document.fields).render(edit.meta)
        else:
            text = "".join(line + "\n" for line in saved.text.split("\n")[: document.body_line - 1]) + body + "\n"
        self.plan.write(self._real(source), saved.encode(text))

    def _server(self, entry: SettingsEntry) -> None:
        name = entry.key[-1]
        if not entry.source:
            raise ConflictError(
                f"`{'.'.join(entry.key)}` has no source to move the edit into",
                file=entry.file,
                remedy=f"`{self.sync_command} --apply --force` puts it back; switch features with `lorimer flags`.",
            )
        current = open_settings(self.plan, entry.file).get(entry)
        if not isinstance(current, dict):
            raise self._refuse(entry.file, f"`{name}` is no longer a server")
        if lift_secrets(name, current)[1]:
            remedy = f'Put a ${{VARIABLE}} in its place, or list "{entry.file}#{name}" under `sync.keep`.'
            message = f"cannot be adopted: server `{name}` now holds a literal secret"
            raise ConflictError(message, file=entry.file, remedy=remedy)
        with editing_servers(self.plan, self.servers_file) as document:
            self._move_server(entry, current, document)

    def _move_server(self, entry: SettingsEntry, current: dict[str, Any], document: jsonc.JsonText) -> None:
        name, form = entry.key[-1], mcp.FORMATS[entry.format]
        before, after = form.read(entry.value), form.read(current)
        source = document.get(["mcpServers", name])
        if source is None:
            raise self._refuse(
                entry.file, f"server `{name}` comes from {'a pack' if entry.source == MCP else entry.source}"
            )
        record = self.lock.entries[entry.id]
        if (record.wanted or record.hash) != value_digest(entry.value):
            raise self._refuse(entry.file, f"the source of server `{name}` has changed too")
        for key in (key for key in before | after if before.get(key) != after.get(key)):
            if key != "hosts" and (source.get(key) or None) != before.get(key) and key != "type":
                raise self._refuse(entry.file, f"`{key}` of server `{name}` is translated for this agent")
            value = after.get(key) if key != "hosts" else source.get(key, {}) | after.get(key, {form.name: {}})
            self._agree(entry.file, f"`{key}` of server `{name}`", value)
            if value is None:
                document.remove(["mcpServers", name, key])
            else:
                document.set(["mcpServers", name, key], value)
