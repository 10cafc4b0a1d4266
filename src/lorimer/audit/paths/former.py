"""The deleted paths that a mention could mean."""

import posixpath
import re

from lorimer.audit.documents import is_ours
from lorimer.audit.history import Timeline
from lorimer.audit.paths.evidence import is_output
from lorimer.audit.paths.resolve import Lookup, find_endings
from lorimer.audit.tree import Tree, ancestors, within
from lorimer.audit.wording.samples import is_placeholder
from lorimer.core.wildcard import has_wildcard

_USUAL = 4


def gone_with(tree: Tree, path: str) -> str:
    """The topmost missing folder: everything under it went for one reason."""
    return next((above for above in reversed(ancestors(path)) if above not in tree), path)


def _former_folders(tree: Tree, history: Timeline, lookup: Lookup) -> list[str]:
    """What was never committed, such as an output, still needs the folders that the text spells out."""
    mention = lookup.mention
    depth = 0 if mention.token.startswith("/") or is_placeholder(mention.path) else mention.path.count("/")
    if mention.extension:  # a file under one common name, such as `scripts/`, is as often an example
        depth -= 1
    homes = ((path, gone_with(tree, path)) for path in lookup.candidates)
    return [
        home
        for path, home in homes
        if home in ancestors(path)[1 : depth + 1] and home in history.deleted and not tree.is_ignored(home)
    ]


def former_paths(tree: Tree, history: Timeline, lookup: Lookup) -> list[str]:
    """The likeliest comes first."""
    mention = lookup.mention
    exact = [path for candidate in lookup.candidates for path in history.gone(candidate)]
    if lookup.found:  # it resolves only from a folder that the text does not name
        is_specific = "/" in mention.path and mention.extension and not has_wildcard(lookup.globs[0])
        is_usual = len(lookup.found) >= _USUAL  # such as each crate's `src/lib.rs`
        return [path for path in exact if is_specific and not is_usual and not tree.is_ignored(path)]
    fixed, *stand_in = re.split(r"[<{$]", mention.path, maxsplit=1)
    if stand_in and "," not in mention.path and "/" in fixed and tree.ending(posixpath.dirname(fixed)):
        # What `changes/<name>/` stands for comes and goes, but a file can leave each of those that stay.
        is_in_each = mention.extension and not has_wildcard(posixpath.basename(lookup.globs[0]))
        return [path for path in exact if is_in_each and posixpath.dirname(path) in tree and not tree.is_ignored(path)]
    is_in_a_sentence = mention.form == "passing" and mention.line.fence is None and mention.line.text[0] != "#"
    if lookup.elsewhere and is_in_a_sentence and "/" not in mention.token and not mention.heads_item:
        return []  # a file of that name is still here, and the words give no place
    if lookup.elsewhere:  # another file of that name is no evidence against this one having gone from here
        if mention.path.partition("/")[2] in ("*", "**"):  # `src/**` is whichever `src` the sentence is about
            return []
        exact = [path for path in exact if within(path, lookup.scope)]
    is_whole = mention.is_rooted or mention.is_link or is_output(tree, lookup)
    endings = [] if is_whole else find_endings(history.deleted, lookup)
    endings = [path for path in endings if path not in tree and (within(path, lookup.scope) or not lookup.elsewhere)]
    # A file that is ignored today has only stopped being committed.
    found = [path for path in dict.fromkeys(exact + endings) if is_ours(path) or path in exact]
    if found:
        return [path for path in found[:50] if not tree.is_ignored(path)]
    return [] if history.is_long and not mention.extension else _former_folders(tree, history, lookup)
