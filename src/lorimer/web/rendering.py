"""Renders templates. Every value is redacted and escaped, so that what people and agents wrote stays text."""

import re
from datetime import datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from lorimer.core.redact import redact
from lorimer.core.text import plural, printable


def _safe(value: object) -> object:
    return printable(redact(value)) if isinstance(value, str) and not isinstance(value, Markup) else value


def _prose(text: str) -> Markup:
    """Lorimer's messages mark code with backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(_safe(text)))))


def _number(value: float | None) -> str:
    if value is None:
        return "unknown"
    if value == int(value) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}"


def _when(value: str | float) -> str:
    try:
        moment = datetime.fromisoformat(value).astimezone() if isinstance(value, str) else datetime.fromtimestamp(value)
    except (ValueError, OverflowError, OSError):
        return str(value)
    return moment.strftime("%H:%M:%S" if moment.date() == datetime.now().date() else "%b %d, %H:%M")


@cache
def _environment() -> Environment:
    loader = PackageLoader("lorimer.web")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, finalize=_safe, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"prose": _prose, "number": _number, "when": _when, "plural": plural}
    environment.filters["redacted"] = _safe  # before a text is cut, since half a secret is not recognised
    return environment


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)
