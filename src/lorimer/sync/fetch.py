"""Gets a pack's files from its source. Nothing is checked out, so no hook, filter or script of the pack can run."""

import os
import re
import tempfile

from lorimer.core.errors import LorimerError
from lorimer.core.git import Git, GitError, require_git
from lorimer.core.plan import Blob, Plan
from lorimer.source.checkout import ignored_paths
from lorimer.source.files import Files, is_env_file, is_litter, read_through, walk
from lorimer.source.lock import Pin
from lorimer.source.packs import CONTENTS, Pack, built_in, built_in_names, pack_hash
from lorimer.source.settings import PackSource

MAX_FILES = 5000
MAX_BYTES = 50 * 1024 * 1024
TIMEOUT_SECONDS = 300
_URL = re.compile(r"(?:https?|ssh|git|file)://|[\w.-]+@[\w.-]+:")


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def fetch_pack(root: str, name: str, wanted: PackSource, commit: str = "") -> Pack:
    """The pack as its source has it now, or at `commit`. A folder that is a git repository gives what is committed."""
    source, ref, inner = wanted.source, wanted.ref, wanted.path.strip("/")
    if wanted == PackSource(name) and name in built_in_names():
        return built_in(name)
    if source in built_in_names():
        raise LorimerError(f"the built-in pack `{source}` takes no other name, ref or path")
    if re.match(r"https?://[^/]*@|\w+://[^/]*:[^/]*@", source):
        raise LorimerError("the pack's URL holds a credential", remedy="Leave it to git's credential helper.")
    if ref.startswith("-") or ".." in inner.split("/") or re.search(r"[:\s]", ref):
        raise LorimerError(f"pack `{name}` has a `ref` or `path` that git cannot take")
    place = source if is_url(source) else os.path.join(root, os.path.expanduser(source))
    if not is_url(source) and not os.path.isdir(os.path.join(place, "" if ref or commit else inner)):
        remedy = f"Give a folder, a git URL or a built-in pack ({', '.join(built_in_names())})."
        where = f"{source}, in {inner}" if inner else source
        raise LorimerError(f"there is no pack at {where}", remedy=remedy)
    if is_url(source) or ref or commit or _is_repository(place):
        commit, files = _from_git(place, commit or ref or "HEAD", inner)
    else:
        files = _from_folder(os.path.join(place, inner))
    if not any("/" in path or path in ("mcp.json", "pack.toml") for path in files):
        remedy = "A pack has folders such as rules/ and skills/, committed if it is a git repository."
        raise LorimerError(f"{source} holds no pack", remedy=remedy)
    pin = Pin(source=source, ref=ref or None, path=wanted.path or None, hash=pack_hash(files), commit=commit)
    return Pack(name, files, pin)


def _is_repository(folder: str) -> bool:
    is_top = os.path.exists(os.path.join(folder, ".git")) or os.path.isfile(os.path.join(folder, "HEAD"))
    if not is_top:
        return False
    try:
        return Git(folder).find("rev-parse", "-q", "--verify", "HEAD") is not None
    except GitError:  # git is missing or does not take it for a repository, so it is read as a plain folder
        return False


def _check_size(sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise LorimerError(f"the pack is over the limit of {MAX_FILES:,} files and {MAX_BYTES >> 20} MiB")


def _from_folder(folder: str) -> Files:
    plan = Plan(folder)
    paths = [name for name in CONTENTS if os.path.isfile(plan.absolute(name))]
    paths += [path for name in CONTENTS for path in walk(plan, name)]
    hidden = ignored_paths(folder, paths)
    hidden = hidden if len(hidden) < len(paths) else set()  # the whole folder may lie in an ignored one
    paths = [path for path in paths if path not in hidden and not is_env_file(path)]
    _check_size([os.lstat(plan.absolute(path)).st_size for path in paths])
    return {path: blob for path in paths if (blob := read_through(plan, path))}


def _from_git(url: str, ref: str, inner: str) -> tuple[str, Files]:
    require_git()
    with tempfile.TemporaryDirectory(prefix="lorimer-pack-") as folder:
        git = Git(folder, TIMEOUT_SECONDS)
        try:
            git.output("init", "--quiet", "--bare", "--template=")
            commit = git.text("rev-parse", "--verify", f"{_fetch(git, url, ref)}^{{commit}}")
            return commit, _files(git, f"{commit}:{inner}")
        except GitError as error:
            said = error.message.partition("\n")[0]
            raise LorimerError(f"git cannot get the pack: {said}", remedy="Check its source, ref and path.") from None


def _fetch(git: Git, url: str, ref: str) -> str:
    """Returns the name that `ref` has here."""
    fetch = ("-c", "protocol.ext.allow=never", "fetch", "--quiet")
    try:
        git.output(*fetch, "--depth=1", "--no-tags", "--", url, ref, stdin=b"")
    except GitError:
        if not re.fullmatch(r"[0-9a-f]{7,64}", ref):
            raise
        # Not every server hands out a commit by its name, and none does by an abbreviation.
        git.output(*fetch, "--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", stdin=b"")
        return ref
    return "FETCH_HEAD"


def _files(git: Git, tree: str) -> Files:
    entries = _entries(git.output("ls-tree", "-r", "-z", "--long", tree))
    _check_size([size for _, _, size in entries.values()])
    contents = git.blobs([oid.decode() for oid, _, _ in entries.values()])
    files = {}
    for (path, (_, mode, _)), data in zip(entries.items(), contents, strict=True):
        if data is None:
            raise LorimerError(f"git cannot get the pack's {path}", remedy="Check its source, ref and path.")
        files[path] = Blob(data, 0o755 if mode == b"100755" else 0o644)
    return files


def _entries(listing: bytes) -> dict[str, tuple[bytes, bytes, int]]:
    """Each file's object, mode and size."""
    entries = {}
    for row in listing.split(b"\0")[:-1]:
        about, _, raw = row.partition(b"\t")
        mode, kind, oid, size = about.split()
        path = raw.decode("utf-8", "replace")
        if path.partition("/")[0] not in CONTENTS or is_litter(path):
            continue
        is_odd = {"", ".", "..", ".git"} & set(path.lower().split("/")) or "\\" in path
        if kind != b"blob" or mode == b"120000" or is_odd:
            message = f"the pack's {path} is a link, a submodule or oddly named"
            raise LorimerError(message, remedy="Commit a plain file.")
        entries[path] = (oid, mode, int(size))
    return entries
