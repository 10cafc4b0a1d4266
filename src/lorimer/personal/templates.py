"""The person's plan templates. A missing one is created from its default; an existing one is theirs."""

import os
from dataclasses import dataclass
from importlib import resources

from lorimer.core import files, transaction
from lorimer.core.aside import Aside
from lorimer.core.errors import LorimerError
from lorimer.core.plan import read_blob
from lorimer.core.text import decode
from lorimer.personal.places import personal_state_folder, templates_folder

KINDS = ("feature", "bugfix", "refactor", "change")
NAMES = (*(f"requirements/{kind}.md" for kind in KINDS), "design.md", "tasks.md")


@dataclass(frozen=True)
class Template:
    name: str
    path: str
    state: str
    """`default`, `edited` or `missing`."""


def template_name(given: str) -> str:
    """The template that `feature`, `design` or `requirements/feature.md` means."""
    for name in NAMES:
        if given.removesuffix(".md") in (name.removesuffix(".md"), os.path.basename(name).removesuffix(".md")):
            return name
    raise LorimerError(f"there is no template `{given}`", remedy=f"Use one of {', '.join(KINDS)}, design, tasks.")


def template_path(name: str) -> str:
    return os.path.join(templates_folder(), *template_name(name).split("/"))


def _default(name: str) -> bytes:
    return resources.files("lorimer.personal").joinpath("templates_default", *name.split("/")).read_bytes()


def list_templates() -> list[Template]:
    found = []
    for name in NAMES:
        path = template_path(name)
        state = "missing" if not os.path.lexists(path) else "edited"
        found.append(Template(name, path, "default" if files.read_bytes(path) == _default(name) else state))
    return found


def ensure_templates() -> list[str]:
    """Create the missing templates, and return their paths."""
    created = []
    for template in list_templates():
        if template.state == "missing":
            folder, name = os.path.split(template.path)
            files.make_private_folder(folder)
            with transaction.exclusive(os.path.realpath(folder)) as plan:
                if plan.read(name) is None:
                    plan.write(name, _default(template.name))
                    transaction.apply(plan)
                    created.append(template.path)
    return created


def read_template(name: str) -> str:
    """Read on every use, so that an edit applies at once."""
    path = template_path(name)
    blob = read_blob(os.path.realpath(path), path)
    return decode(blob.data if blob else _default(template_name(name)), path)


def reset_template(name: str) -> str:
    """Put the default back. Returns where a copy of the person's version is, if there was one."""
    default = _default(template_name(name))
    folder, file = os.path.split(os.path.realpath(template_path(name)))
    files.make_private_folder(folder)
    with transaction.exclusive(folder) as plan:
        current, copy = plan.read(file), ""
        if current and current.data != default:
            copy = Aside(personal_state_folder()).keep(f"personal/templates/{template_name(name)}", current.data)
        plan.write(file, default)
        transaction.apply(plan)
    return copy
