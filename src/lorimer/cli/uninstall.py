"""`lorimer uninstall`."""

import click

from lorimer.app.flags.user_scope import remove_user_hooks
from lorimer.app.sync.personal import remove_personal_sync
from lorimer.app.sync.removal import apply_removal, plan_removal
from lorimer.cli import show
from lorimer.core import transaction
from lorimer.core.errors import ConflictError
from lorimer.core.project import Project
from lorimer.core.text import plural, some
from lorimer.personal import user_hooks as user_scope


@click.command()
@click.argument("path", default=".", type=click.Path(exists=True, file_okay=False))
@click.option("--restore", is_flag=True, help="Put back the files from before `init`, and remove what it added.")
@click.option("--yes", "-y", is_flag=True, help="Go ahead even over later edits; copies of them are set aside.")
@click.option(
    "--user-hooks", is_flag=True, help="Instead, remove the hooks from your own settings; personal features go off."
)
@click.option("--user", is_flag=True, help="Instead, remove all that `sync --user` wrote.")
@show.format_option()
def uninstall(path: str, restore: bool, yes: bool, user_hooks: bool, user: bool, output: str) -> None:
    """Remove the hooks, and leave the generated files as ordinary ones."""
    if user and user_hooks:
        raise click.UsageError("Give one of --user and --user-hooks.")
    if user:
        _remove_personal(yes, output)
        return
    if user_hooks:
        _remove_user_hooks(Project(path), output)
        return
    project = Project(path)
    with transaction.exclusive(project.root) as plan:
        removal = plan_removal(project, plan, restore=restore)
        if removal.edited and not yes and output == "text" and show.is_interactive():
            show.line("These have changed since `init`:\n" + "\n".join(f"  {file}" for file in removal.edited))
            yes = click.confirm("Drop those changes? Copies are set aside", default=False)
        copies = apply_removal(project, removal, restore=restore, drop_edits=yes)
    if output == "json":
        changes = [{"path": change.path, "action": change.action} for change in plan.changes]
        show.as_json(changes=changes, set_aside=copies or None, skipped=removal.skipped)
        return
    count = plural(len(plan.changes), "file")
    if restore:
        show.line(f"Restored the repository as it was before `init` ({count}).", "green")
    elif not plan.changes:
        show.line("The hooks are already removed.")
    else:
        show.line(
            f"Removed the hooks ({count} changed). The agents' files are yours again; .lorimer/ is left.", "green"
        )
    if copies:
        show.line(f"Copies of the dropped edits are in {copies}")
    for file in removal.skipped:
        show.line(f"{file} was not restored: a secret that it held is gone, and Lorimer keeps no copy of secrets.")
    if any(map(user_scope.has_user_hooks, user_scope.HOSTS)):
        show.line("Your user-scope hooks still guard every project. `lorimer uninstall --user-hooks` removes them.")


def _remove_personal(yes: bool, output: str) -> None:
    result = remove_personal_sync(force=yes)
    if result.conflicts:
        edited = some([conflict.path for conflict in result.conflicts])
        remedy = "`lorimer sync --user --adopt` keeps the edits; `--yes` sets copies aside and goes ahead."
        raise ConflictError(f"removing would drop edits to {edited}, so nothing was changed", remedy=remedy)
    changes = [{"path": change.path, "action": change.action} for change in result.plan.changes]
    if output == "json":
        show.as_json(changes=changes, set_aside=result.set_aside or None)
        return
    show.line(f"Removed what `sync --user` wrote ({plural(len(changes), 'file')} changed).", "green")
    if result.set_aside:
        show.line(f"Copies of the dropped edits are in {result.set_aside}")


def _remove_user_hooks(project: Project, output: str) -> None:
    cleaned, warnings = remove_user_hooks(project)
    show.warnings(warnings, err=True)
    if output == "json":
        show.as_json(changes=[{"path": file, "action": "update"} for file in cleaned])
    else:
        show.line("\n".join(f"Removed the hooks from {file}" for file in cleaned) or "You have no user-scope hooks.")
