"""What a missing path has become, and the edit that says so."""

import posixpath
import re

from lorimer.audit import fixes
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import RETIRED, AuditedDocument
from lorimer.audit.outline import Line
from lorimer.audit.paths.mentions import Mention
from lorimer.audit.paths.resolve import Lookup
from lorimer.audit.tree import Tree, stem, within
from lorimer.core.finding import Fix
from lorimer.core.wildcard import has_wildcard

_NEAR = 3
_NAME = re.compile(r"^[A-Za-z_]\w{3,}(?=$|\()", re.ASCII)


def _look_alike(tree: Tree, path: str) -> tuple[str, bool]:
    """A guess, and whether it is good enough to offer as an edit."""
    folder, name = posixpath.split(path)
    same = tree.by_name.get(name, [])
    if len(same) == 1:
        return same[0], same[0] in tree.files
    # A shared extension alone does not make two names alike.
    alike = (other for other in tree.children.get(folder, []) if fixes.closest(stem(name), [stem(other)])[0])
    near, is_close = fixes.closest(name, alike)
    return posixpath.join(folder, near) if near else "", is_close


def _respelled(document: AuditedDocument, mention: Mention, old: str, new: str) -> str:
    """The path `new`, written from the same folder and in the same style as the mention of `old`."""
    token = mention.token
    base = old[: -len(mention.path)].rstrip("/") if f"/{old}".endswith(f"/{mention.path}") else document.folder
    if token.startswith("/"):
        new = f"/{new}"
    elif mention.is_link or mention.anchor or token.startswith("..") or (base and within(new, base)) or mention.folders:
        new = posixpath.relpath(new, base or ".")
    if token.startswith("./") and not new.startswith("."):
        new = f"./{new}"
    return f"{new}/" if token.endswith("/") else new


def _is_meant(context: AuditContext, lookup: Lookup, path: str) -> bool:
    """Git's record is of one path. A text that gives only its end may have meant another."""
    if path in lookup.candidates:
        return True
    return bool(lookup.mention.extension) and len(context.history.deleted.ending(lookup.tails[0])) == 1


def _is_put_away(old: str, new: str) -> bool:
    """Whether it went to an archive, or was dissolved into the folder above it, which means more than it did."""
    return len(RETIRED.findall(new)) > len(RETIRED.findall(old)) or within(old, new)


def _was_merged(context: AuditContext, old: str, new: str) -> bool:
    """A folder's last files went into one that was there already. Git recorded their renames, and not the folder's."""
    before = context.history.before_deletion(old)
    return before is not None and new not in context.tree.files and context.at(before).is_folder(new)


def is_plain_move(context: AuditContext, old: str, new: str) -> bool:
    """Of a rename that git recorded: whether the new path means all that the old one did, and no more."""
    return not (_is_put_away(old, new) or _was_merged(context, old, new) or old in context.history.rewritten)


def _keeps_what_is_named(context: AuditContext, line: Line, old: str, new: str) -> bool:
    """A name beside the path, which the file held until it moved, may have gone another way."""
    names = {name for span in line.spans for name in _NAME.findall(span.code)}
    before = context.history.before_deletion(old)
    if not names or before is None:
        return True
    then = context.at(before).read(old) or ""
    had, has = (names.intersection(re.findall(r"\w+", text)) for text in (then, context.now.read(new) or ""))
    return had <= has


def _is_handed_on(mention: Mention, spelled: str) -> bool:
    """A script may run its argument from another folder, so only a change below the first folder is sure."""
    return mention.is_relayed and spelled.partition("/")[0] != mention.token.partition("/")[0]


def _still_reads_right(document: AuditedDocument, mention: Mention, old: str, new: str) -> bool:
    """Not in a sample, beside the new name, or when the file became what the skill installs."""
    line = mention.line
    is_sample = line.fence is not None and mention.form in ("passing", "diagram")
    name = posixpath.basename(old)
    # The rest of its paragraph would go on with the old name.
    near = line.passage[line.index + 1 : line.index + 1 + _NEAR] if "/" in mention.path else []
    rest = re.sub(rf"{re.escape(name)}/?`?\]\(", "", line.text).replace(mention.token, "")
    is_repeated = name != posixpath.basename(new) and (name in rest or any(f"`{name}`" in text for text in near))
    is_retired = document.kind == "skills" and within(new, document.folder) and not within(old, document.folder)
    is_rerooted = mention.token.startswith("/") and mention.path != f"/{old}"
    others = (span.code.rstrip("/") for span in line.spans if "/" in span.code and mention.token not in span.code)
    is_beside_the_new = new in line.text.replace(mention.token, "") or any(new.endswith(f"/{each}") for each in others)
    return not (is_sample or is_repeated or is_retired or is_rerooted or document.is_shared or is_beside_the_new)


def repair(context: AuditContext, document: AuditedDocument, lookup: Lookup, path: str) -> tuple[Fix | None, str]:
    """A fix, or else a suggestion. Only a rename that git recorded is safe."""
    mention, line = lookup.mention, lookup.mention.line
    if has_wildcard(lookup.globs[0]) or len(lookup.globs) > 1:
        return None, ""
    written = line.text[mention.start : mention.end]
    renamed = context.history.renamed_to(path)
    new, is_likely = (renamed, True) if renamed else _look_alike(context.tree, path)
    is_in_place = mention.form != "drawn" and "{" not in written
    if not new:
        if line.fence is not None or mention.form in ("passing", "entered") or mention.anchor or not is_in_place:
            return None, ""
        return fixes.remove_token(line.number, document.lines[line.number - 1], mention.start, mention.end), ""
    spelled = _respelled(document, mention, path, new)
    if not is_in_place or not is_likely:
        return None, f"It is now `{new}`." if renamed else f"Did you mean `{spelled}`?"
    is_safe = bool(renamed) and _is_meant(context, lookup, path) and _still_reads_right(document, mention, path, new)
    is_safe = is_safe and is_plain_move(context, path, new) and _keeps_what_is_named(context, line, path, new)
    is_safe = is_safe and not _is_handed_on(mention, spelled) and not lookup.found
    # When a file leaves the folder that a document speaks for, the text may have to go with it.
    is_safe = is_safe and (mention.is_link or within(new, document.base) or not within(path, document.base))
    if mention.form == "link":
        target = spelled.replace(" ", "%20")
        return fixes.replace_link(line.number, line.text, mention.start, written, target, safe=is_safe), ""
    return fixes.replace_token(line.number, mention.start, written, spelled, safe=is_safe), ""
