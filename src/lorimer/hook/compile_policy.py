"""Builds the policy from the source. This is the slow path, and may import what it likes."""

import msgspec

from lorimer.core import globs
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.guards.grade import Grade
from lorimer.guards.policy import CompiledPolicy, Policy, ProjectChecker, ProjectRule
from lorimer.source.compose import Composition, open_packs
from lorimer.source.config import CONFIG, Config, parse_config
from lorimer.source.packs import is_about_a_pack
from lorimer.source.rules import tidy_pattern
from lorimer.source.settings import Settings, only_tightening, settings_from_json, settings_to_json


def compile_policy(
    project: Project, config: bytes | None, last_good: dict[str, object], *, trusted: bool
) -> tuple[CompiledPolicy, dict[str, object]]:
    """The policy in force, and the settings to fall back on when the source is next broken.

    `config` is None when the file cannot be read.
    """
    notice, blames_a_pack = "", False
    try:
        if config is None:
            raise LorimerError("cannot be read", file=CONFIG, remedy="Make it a readable file of at most 1 MiB.")
        stated = parse_config(config)
        settings = _with_packs(project, stated)
        notice = str(stated.unmet_requirement() or "")
        last_good = settings_to_json(settings)
    except LorimerError as error:
        try:
            settings = settings_from_json(last_good)
        except msgspec.ValidationError:
            settings, last_good = Settings(), {}
        notice = f"{error} Until then, {'the last good settings' if last_good else 'the built-in guards'} are in force."
        blames_a_pack = is_about_a_pack(error)
    policy = policy_of(settings if trusted else only_tightening(settings))
    return CompiledPolicy(policy=policy, notice=notice, blames_a_pack=blames_a_pack), last_good


def _with_packs(project: Project, config: Config) -> Settings:
    if not config.settings.packs:
        return config.settings
    plan = Plan(project.root)
    return Composition(plan, config, open_packs(plan, config)).config.settings


def _rooted(patterns: list[str]) -> list[str]:
    return [glob.lower() for glob in globs.rooted_all(map(tidy_pattern, patterns))]


def policy_of(settings: Settings) -> Policy:
    guards = settings.guards
    return Policy(
        mode=settings.mode,
        protected_branches=guards.protected_branches,
        strict=guards.strict,
        rules=[
            ProjectRule(command=rule.command, grade=Grade(rule.grade), reason=rule.reason, safer=rule.safer)
            for rule in guards.rules
        ],
        exceptions=guards.exceptions,
        allow=guards.allow,
        precious=_rooted(guards.precious),
        regenerable=_rooted(guards.regenerable),
        secret_exceptions=_rooted(guards.secret_exceptions),
        delivers_inline=settings.rules.deliver == "inline",
        checkers=[
            ProjectChecker(command=checker.command, paths=checker.paths, name=checker.name, severity=checker.severity)
            for checker in settings.lint.checkers
        ],
        checker_seconds=settings.lint.timeout_seconds,
        breaker_warnings=settings.breaker.warnings,
        breaker_critical=settings.breaker.critical,
        breaker_repeats=settings.breaker.repeats,
        large_change_files=settings.change_size.files,
        large_change_lines=settings.change_size.lines,
        very_large_change_files=settings.change_size.many_files,
        check_commands=settings.verification.commands,
        handoff_calls=(settings.context.calls, settings.context.many_calls),
        handoff_percents=(settings.context.percent, settings.context.high_percent),
        retention_days=settings.retention.days,
        snapshot_megabytes=settings.undo.snapshot_megabytes,
        undo_megabytes=settings.undo.total_megabytes,
        undo_days=settings.undo.keep_days,
    )
