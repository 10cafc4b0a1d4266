"""`file_referenced`: do the skills that settings declare exist, and can each skill be found?"""

import posixpath
import re
from collections.abc import Iterator

from lorimer.audit import docs_index
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import PACKS, AuditedDocument
from lorimer.audit.outline import Line
from lorimer.audit.tree import join, stem, within
from lorimer.core import globs
from lorimer.hosts.discover import classify
from lorimer.hosts.known_files import PLUGIN_FOLDER, PLUGIN_MANIFESTS, PLUGIN_SETTINGS
from lorimer.hosts.table import HOSTS

CHECK = "file_referenced"
_NAME = r"([a-z][a-z0-9]*(?:-[a-z0-9]+)*)"
_WORD = r"(?:[Ss]kill|스킬|スキル|技能)"
_NAMED = re.compile(
    rf"(?:`|\*\*)[/$]?{_NAME}(?:`|\*\*)\s*{_WORD}(?!s|-|\s+(?:file|folder|dir|name|field|format))|{_WORD}:?\s*`[/$]?{_NAME}`|Skill\({_NAME}\)"
    rf"|\b(?:[Uu]se|[Rr]un|[Ll]oad|[Ii]nvoke) the ([a-z0-9]+(?:-[a-z0-9]+)+|(?!same|right|correct|relevant|appropriate|matching|following|new|existing|next|other|first)[a-z]+) skill\b"
)
_LISTED = re.compile(rf"(?:\*\*|`|\[)+[/$]?{_NAME}(?:\*\*|`|\])|{_NAME}\s*(?::|$|\s[-–—|])")
_SECTION = re.compile(
    r"^\W*(?:(?:available|project|agent|repo\w*|local|our)\s+)?(?:skills|스킬|スキル|技能)(?:\s*(?:목록|一覧|列表|list|index))?\W*$",
    re.IGNORECASE,
)
_VENDORED = ("skills-lock.json", "agents.toml", "apm.yml", PLUGIN_SETTINGS)
"""Files that name skills which are installed from elsewhere."""


def references(lines: list[Line]) -> Iterator[tuple[str, Line, int, bool]]:
    """Each skill that a document names, its column, and whether that is in a list of skills."""
    for line in (line for line in lines if line.fence is None):
        in_list = line.item >= 0 and not line.parent and any(map(_SECTION.match, [*line.headings[-1:], line.lead]))
        if in_list and (listed := _LISTED.match(line.text, line.item)):
            yield listed[listed.lastindex or 1], line, listed.start(listed.lastindex or 1), True
        elif re.search(_WORD, line.text):
            yield from (
                (found[found.lastindex or 1], line, found.start(found.lastindex or 1), False)
                for found in _NAMED.finditer(line.text)
            )


def _behind_links(context: AuditContext) -> Iterator[str]:
    """The commands and subagents in a folder that an agent's own folder links to."""
    tree = context.tree
    for path in (path for path in tree.files if path.startswith(".") and "." not in posixpath.basename(path)[1:]):
        if (real := context.reader.real(path)) and real != path:
            for file in filter(None, (classify(path + inner[len(real) :]) for inner in tree.files_under(real))):
                yield from (file.slug or "", stem(posixpath.basename(file.path)))


class SkillNames:
    """Every name that a skill, a command or a subagent answers to today."""

    def __init__(self, context: AuditContext) -> None:
        tree, documents = context.tree, context.documents
        self.skills = {posixpath.basename(d.folder): d for d in documents if d.kind == "skills"}
        known = {*self.skills, *(str(skill.parsed.meta.get("name")) for skill in self.skills.values())}
        mains = (path for path in tree.by_name.get("SKILL.md", []) if not path.startswith(PACKS))
        known |= {posixpath.basename(posixpath.dirname(path)) for path in mains}
        known |= {stem(posixpath.basename(d.path)) for d in documents if d.kind in ("commands", "agents", "rules")}
        known |= {
            file.slug or file.inner for file in context.agent_files if file.channel.kind in ("skills", "commands")
        }
        known |= {file.inner.partition("/")[0] for file in context.agent_files if file.channel.kind == "skills"}
        self._known = known | set(_behind_links(context))
        self._installed = " ".join(context.reader.read(path) or "" for name in _VENDORED for path in tree.ending(name))

    def __contains__(self, name: str) -> bool:
        return name in self._known or name in self._installed


def check(context: AuditContext) -> None:
    names = SkillNames(context)
    declared: dict[str, tuple[str, int]] = dict(_in_manifests(context))
    for document in context.instructions:
        for name, line, _, is_list in references(context.outlines[document.path]):
            if is_list:
                declared.setdefault(name, (document.path, line.number))
        preloaded = globs.split_patterns(document.parsed.meta.get("skills")) if document.kind == "agents" else []
        for name in preloaded:
            if name not in names and ":" not in name:
                message, number = (
                    f"preloads the skill `{name}`, which does not exist",
                    document.parsed.line_of("skills"),
                )
                context.report(CHECK, "error", document.path, number, message, context.tree.row, cause=name)
    listed_in = {posixpath.dirname(skill.folder) for name, skill in names.skills.items() if name in declared}
    for name, skill in names.skills.items():
        _grouped(context, name, skill)
        if not skill.is_pinned and name not in declared:
            _unlisted(context, name, skill, has_listed_siblings=posixpath.dirname(skill.folder) in listed_in)
    docs_index.check(context)


def _in_manifests(context: AuditContext) -> Iterator[tuple[str, tuple[str, int]]]:
    for path in PLUGIN_MANIFESTS:
        manifest = context.json(path)
        plugins = manifest.get("plugins")
        for plugin in [manifest, *(plugins if isinstance(plugins, list) else [])]:
            source = plugin.get("source", "") if isinstance(plugin, dict) else None
            if not isinstance(source, str):
                continue
            for entry in globs.split_patterns(plugin.get("skills")):
                text = context.reader.read(path) or ""
                line = text.count("\n", 0, max(0, text.find(f'"{entry}"'))) + 1
                # A marketplace may give the manifest's own folder as the plugin's.
                if any(join(folder, entry) in context.tree for folder in (source, posixpath.dirname(path))):
                    yield posixpath.basename(join("", entry)), (path, line)
                else:
                    message = f"declares the skill `{entry}`, which does not exist"
                    context.report(CHECK, "error", path, line, message, context.tree.row)


def _grouped(context: AuditContext, name: str, skill: AuditedDocument) -> None:
    file = classify(skill.path)
    if not file or file.inner.count("/") < 2 or any(name in d.text for d in context.instructions if d is not skill):
        return
    owners = [host for host in HOSTS.values() if file.channel in host.skills[:1]]
    if owners and not any(host.finds_grouped_skills for host in owners):
        message = f"{owners[0].title} finds no skill in a group folder, and no instruction names this one"
        remedy = f"Move its folder directly into {file.channel.path}/."
        context.report(CHECK, "advice", skill.path, 1, message, context.tree.row, remedy=remedy)


def _unlisted(context: AuditContext, name: str, skill: AuditedDocument, *, has_listed_siblings: bool) -> None:
    """A skill that agents find by themselves needs no list."""
    is_plugins = "skills" in skill.folder.split("/") and PLUGIN_FOLDER in context.tree.by_name
    if not has_listed_siblings or classify(skill.path) or skill.path.startswith(".lorimer/") or is_plugins:
        return
    others = (d for d in context.documents if not (skill.folder and within(d.path, skill.folder)))
    if not any(name in document.text for document in others):
        message = f"the skill `{name}` is listed nowhere; no agent looks for skills here"
        context.report(CHECK, "error", skill.path, skill.parsed.line_of("name"), message, context.tree.row)
