"""The constraints in force: the packs', then the project's, and each `forbid` pattern as one."""

from fnmatch import fnmatchcase

from lorimer.constraints import CONSTRAINTS, IF_UNMERGED, NAME
from lorimer.constraints.file import parse_constraints, with_constraints
from lorimer.constraints.model import Constraint, ContentConstraint, Mode
from lorimer.core.plan import Blob, Plan
from lorimer.core.text import load
from lorimer.source.compose import open_packs, read_config
from lorimer.source.config import CONFIG, Config
from lorimer.source.files import read_text, read_through
from lorimer.source.model import Rule
from lorimer.source.packs import Pack


def own_constraints(plan: Plan) -> list[Constraint]:
    blob = read_through(plan, CONSTRAINTS)
    return parse_constraints(read_text(blob, CONSTRAINTS, if_unmerged=IF_UNMERGED)) if blob else []


def constraints_of(plan: Plan, packs: list[Pack], config: Config) -> list[Constraint]:
    """The project's replaces a pack's that has the same id."""
    found: dict[str, Constraint] = {}
    for pack in (pack for pack in packs if NAME in pack.files):
        file = f"{pack.folder}/{NAME}"
        for constraint in parse_constraints(read_text(pack.files[NAME], file), file):
            if not any(fnmatchcase(f"constraints/{constraint.id}", name) for name in config.settings.disable):
                found[constraint.id] = constraint.replace(file=constraint.file and f"{pack.folder}/{constraint.file}")
    return list((found | {constraint.id: constraint for constraint in own_constraints(plan)}).values())


def load_constraints(plan: Plan) -> list[Constraint]:
    """Also in a repository that has nothing else of Lorimer's."""
    config = read_config(plan) if read_through(plan, CONFIG) else Config()
    return constraints_of(plan, open_packs(plan, config), config)


def set_mode(plan: Plan, ids: list[str], mode: Mode) -> None:
    """Of some of the project's own."""
    import tomlkit

    path = plan.resolve(CONSTRAINTS) or CONSTRAINTS
    saved = load((plan.read(path) or Blob()).data, CONSTRAINTS)
    document = tomlkit.parse(saved.text)
    [tables] = [value for value in document.values() if isinstance(value, list)]
    for constraint, table in zip(parse_constraints(saved.text), tables, strict=True):
        if constraint.id in ids and constraint.mode != mode:
            table[next((key for key in table if key.lower() == "mode"), "mode")] = mode.value
    plan.write(path, saved.encode(tomlkit.dumps(document)))


def add_constraints(plan: Plan, constraints: list[Constraint]) -> None:
    """At the end of the project's file, which keeps its comments, encoding and line ends."""
    path = plan.resolve(CONSTRAINTS) or CONSTRAINTS
    blob = plan.read(path)
    saved = load(blob.data if blob else b"", CONSTRAINTS)
    text = with_constraints(saved.text, constraints)
    parse_constraints(text)
    plan.write(path, saved.encode(text))


def forbidding(rule: Rule) -> list[ContentConstraint]:
    """A rule's `forbid` patterns. Each has the rule's name for its id."""
    return [
        ContentConstraint(
            id=rule.slug,
            file=rule.file,
            sentence=forbid.message or f"`{forbid.pattern}` is forbidden.",
            patterns=(forbid.pattern,),
            paths=tuple(rule.paths),
        )
        for forbid in rule.forbid
    ]
