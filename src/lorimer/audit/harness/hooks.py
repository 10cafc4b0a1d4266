"""Hook settings that their agent drops, and hooks that run a missing script."""

from lorimer import hosts
from lorimer.audit.context import AuditContext
from lorimer.audit.harness import CHECK
from lorimer.audit.snippets import program_paths
from lorimer.audit.tree import join
from lorimer.core import jsonc
from lorimer.core.errors import LorimerError
from lorimer.hosts.hooks import command_of, starts_launcher


def check_hooks(context: AuditContext, path: str, base: str, host: str) -> None:
    try:
        document = jsonc.JsonText(context.reader.read(path) or "", path)
    except LorimerError as error:
        message = f"{error.message}, so its agent drops the whole file"
        context.report(CHECK, "error", path, error.line, message, cause=f"{path} syntax")
        return
    for line, message, remedy in hosts.adapter(host).settings_faults(document):
        context.report(CHECK, "error", path, line, message, remedy=remedy)
    todo = [node] if (node := document.find(["hooks"])) else []
    for node in todo:
        todo += node.children
        if starts_launcher(node.value):
            continue
        for word in program_paths(command_of(node.value)):
            target = join(base, word)
            if (
                target not in context.tree
                and not context.tree.is_in_a_submodule(target)
                and not context.tree.is_ignored(target)
                and context.reader.stat(target) == "missing"
            ):
                key = next(child for child in node.children if child.key in ("command", "bash"))
                message = f"a hook runs `{word}`, which is missing"
                context.report(CHECK, "error", path, document.line(key.start), message, context.tree.row, cause=target)
