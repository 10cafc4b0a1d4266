"""Code that left the repository and is still used from outside. Its names are gone from here, and yet they hold."""

import posixpath

from lorimer.audit.claims.packages import key_of, package_in, packages_of
from lorimer.audit.context import AuditContext
from lorimer.audit.tree import ancestors


def lives_on_elsewhere(context: AuditContext, path: str) -> bool:
    """Whether a deleted file's package became a dependency, or a submodule has since taken its folder's place."""
    if context.tree.is_in_a_submodule(path):
        return True
    gone = [folder for folder in ancestors(posixpath.dirname(path)) if folder and folder not in context.tree]
    before = context.history.before_deletion(path) if gone else None
    if before is None:
        return False
    then, home = context.at(before), posixpath.dirname(gone[-1])
    added = (module for module in context.tree.submodules if not then.is_file(module))
    if home and home in map(posixpath.dirname, added):  # at the top, any submodule would lie beside it
        return True
    keys = {key_of(package.name) for folder in gone if (package := package_in(then, folder))}
    return bool(keys) and any(keys & package.requirements.keys() for package in packages_of(context.now))
