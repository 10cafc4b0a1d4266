"""A search through folders, by a program or by an agent's tool, and whether it would print from a file."""

from __future__ import annotations

import re

from lorimer.constraints.reads import GREPS, GrepCall
from lorimer.core.record import Record
from lorimer.core.wildcard import match_name, match_path
from lorimer.shell.effects import Run, is_known

_TYPES = {"python": "py", "rust": "rs", "ruby": "rb", "typescript": "ts", "csharp": "cs", "markdown": "md"}


class Search(Record):
    folders: list[str]
    patterns: list[str]
    """With none, it prints every line."""
    is_literal: bool = False
    is_basic: bool = False
    """Whether `|` and `(` are plain characters, as for grep without `-E`."""
    ignores_case: bool = False
    is_inverted: bool = False
    only: tuple[str, ...] = ()
    """Globs for the files that it looks at."""
    skips: tuple[str, ...] = ()
    """Globs for the files and folders that it passes over."""
    skips_ignored: bool = False
    """This and the next give way to a file that `only` names."""
    skips_hidden: bool = False
    skips_untracked: bool = False

    def looks_at(self, name: str) -> bool:
        """`name` is a path from the folder that is searched."""
        parts = name.split("/")
        above = ["/".join(parts[:count]) for count in range(1, len(parts) + 1)]
        if any(_fits(glob, path) for glob in self.skips for path in above):
            return False
        if self.only and not any(_fits(glob, name) for glob in self.only):
            return False
        unasked = parts[:-1] if self.only else parts
        return not (self.skips_hidden and any(part.startswith(".") for part in unasked))

    def prints_from(self, text: str) -> bool:
        """A pattern that cannot be tried is taken to match."""
        from lorimer.shell.filters import regex

        flags = re.MULTILINE | re.IGNORECASE if self.ignores_case else re.MULTILINE
        for source in self.patterns:
            is_extended = self.is_literal or not self.is_basic
            plain = re.escape(source) if self.is_literal else re.sub(r"\\[<>]", r"\\b", source)
            pattern = regex(plain, extended=is_extended, flags=flags) if is_known(source) else None
            if pattern is None or self.is_inverted or pattern.search(text):
                return True
        return not self.patterns


def _fits(glob: str, path: str) -> bool:
    glob = glob.removeprefix("./").strip("/").removesuffix("/**")
    return match_path(glob, path) if "/" in glob else match_name(glob, path.rpartition("/")[2])


def with_globs(search: Search, globs: list[str], types: list[str]) -> Search:
    """Narrowed as by ripgrep's `--glob` and `--type`."""
    if any("{" in glob for glob in globs):
        from lorimer.core.globs import expand_braces

        globs = [plain for glob in globs for plain in expand_braces(glob)]
    only = [glob for glob in globs if not glob.startswith("!")]
    only = only or [f"*.{_TYPES.get(name, name)}*" for name in types]
    skips = [glob[1:] for glob in globs if glob.startswith("!")]
    return search.replace(only=(*search.only, *only), skips=(*search.skips, *skips))


def search_by(run: Run) -> Search | None:
    """None for a program that searches no folder, or prints no lines."""
    program, args, here = run.program, run.args, run
    if program == "git" and "grep" in args:
        from lorimer.shell.gitcall import GitCall

        git = GitCall.of(run)
        program, args, here = f"git {git.name}", git.args, run.child(run.words, cwd=git.folder)
    if program not in (*GREPS, "git grep"):
        return None
    grep = GrepCall(program, args)
    options, is_ripgrep = grep.options, program in ("rg", "ag", "ack")
    is_recursive = is_ripgrep or program == "git grep" or options.has("-r -R --recursive --dereference-recursive")
    if not (grep.shows_lines and is_recursive) or (is_ripgrep and run.stdin is not None and not grep.places):
        return None
    search = Search(
        folders=[here.path(word) for word in grep.places or ["."] if is_known(word)],
        patterns=grep.patterns,
        is_literal=program == "fgrep" or options.has("-F --fixed-strings"),
        is_basic=program in ("grep", "git grep") and not options.has("-E -P --extended-regexp --perl-regexp"),
        ignores_case=program == "ag" or options.has("-i -S --ignore-case --smart-case"),
        is_inverted=options.has("-v --invert-match --passthru"),
        skips=tuple(options.values("--exclude --exclude-dir --ignore")),
    )
    if program == "git grep":
        return _over_git(search, grep, here.cwd)
    if not is_ripgrep:
        return search.replace(only=tuple(options.values("--include")))
    unrestricted = len(options.values("-u --unrestricted"))
    search.skips_ignored = program != "ack" and not (unrestricted or options.has("--no-ignore --no-ignore-vcs"))
    search.skips_hidden = program != "ack" and not (unrestricted > 1 or options.has("-. --hidden"))
    return with_globs(search, options.values("-g --glob --iglob"), options.values("-t --type"))


def _over_git(search: Search, grep: GrepCall, folder: str) -> Search:
    """Its operands are revisions and pathspecs, so only those after `--` narrow it."""
    options = grep.options
    specs = options.operands[options.dashes :] if options.dashes >= 0 else []
    skips = [spec.removeprefix(":(exclude)").lstrip(":!^") for spec in specs if spec.startswith(":")]
    only = [glob for spec in specs if spec[:1] != ":" and spec != "." for glob in (spec, f"{spec.rstrip('/')}/**/*")]
    return search.replace(
        folders=[folder],
        only=tuple(only),
        skips=tuple(skips),
        skips_untracked=not options.has("--untracked --no-index"),
        skips_ignored=not options.has("--no-index --no-exclude-standard"),
    )
