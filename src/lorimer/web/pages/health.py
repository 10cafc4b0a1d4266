"""The Health page."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from lorimer.app.doctor import diagnose
from lorimer.web.site import CurrentSite, fragment

router = APIRouter(tags=["Health"])


@router.get("/api/health")
def health(site: CurrentSite) -> dict[str, Any]:
    """What `lorimer doctor` finds."""
    found = diagnose(site.project)
    findings = [
        finding.to_json() for finding in sorted(found.findings, key=lambda finding: finding.severity != "error")
    ]
    coverage = {"profiles": list(map(asdict, found.profiles)), "blocks": found.blocks}
    return {"schema": 1, "fired": found.fired, "findings": findings} | coverage


@router.post("/api/health/fix")
def fix(site: CurrentSite) -> dict[str, Any]:
    """What `lorimer doctor --fix` does."""
    fixed = diagnose(site.project, fix=True).fixed
    return {
        "schema": 1,
        "fixed": fixed,
        "message": f"Lorimer {'; '.join(fixed) or 'found nothing of its own to repair'}.",
    }


@router.get("/health")
def page(site: CurrentSite) -> HTMLResponse:
    return site.page("health.html", "Health", root=site.project.root)


@router.get("/health/findings")
def findings(site: CurrentSite) -> HTMLResponse:
    return fragment("diagnosis.html", **health(site))
