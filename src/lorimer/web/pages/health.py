"""The Health page."""

from typing import TypedDict

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from lorimer.app.doctor import diagnose
from lorimer.app.doctor.profiles import Coverage
from lorimer.app.doctor.wiring import FIX
from lorimer.web.site import CurrentSite, fragment

router = APIRouter(tags=["Health"])


class Health(TypedDict):
    schema: int
    fired: dict[str, int]
    findings: list[dict[str, object]]
    profiles: list[Coverage]
    blocks: list[str]
    not_installed: list[str]
    without_hooks: list[str]


class Repairs(TypedDict):
    schema: int
    fixed: list[str]
    message: str


@router.get("/api/health", response_model=None)
def health(site: CurrentSite) -> Health:
    """What `lorimer doctor` finds."""
    found = diagnose(site.project)
    errors_first = sorted(found.findings, key=lambda finding: finding.severity != "error")
    findings = [finding.to_json() for finding in errors_first]
    return Health(
        schema=1,
        fired=found.fired,
        findings=findings,
        profiles=found.profiles,
        blocks=found.blocks,
        not_installed=found.absent,
        without_hooks=found.unguarded,
    )


@router.post("/api/health/fix", response_model=None)
def fix(site: CurrentSite) -> Repairs:
    """What `lorimer doctor --fix` does."""
    fixed = diagnose(site.project, fix=True).fixed
    done = "; ".join(fixed) or "found nothing of its own to repair"
    return Repairs(schema=1, fixed=fixed, message=f"Lorimer {done}.")


@router.get("/health")
def page(site: CurrentSite) -> HTMLResponse:
    return site.page("health.html", "Health", root=site.project.root)


@router.get("/health/findings")
def findings(site: CurrentSite) -> HTMLResponse:
    return fragment("diagnosis.html", **health(site), fix=FIX)
