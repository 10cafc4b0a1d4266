"""The Switches page."""

from dataclasses import asdict
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from lorimer.app.flags import is_all_off, list_flags, set_flags, switch_back_on
from lorimer.app.flags.scopes import scope_view
from lorimer.app.flags.user_scope import switch_back_on_for_user, switch_for_user
from lorimer.web.site import CurrentSite

router = APIRouter(tags=["Switches"])
Scope = Literal["personal", "project", "user"]
Tab = Literal["personal", "project"]
_AS_BEFORE = "The switches are as they were before All off."


class Switch(BaseModel):
    names: list[str] = []
    """None means all."""
    on: bool | None
    """Null goes back to what the wider scope says."""
    scope: Scope = "personal"


class WholeScope(BaseModel):
    scope: Scope = "personal"


@router.get("/api/flags")
def flags(site: CurrentSite) -> dict[str, object]:
    states, warnings = list_flags(site.here)
    return {"schema": 1, "flags": list(map(asdict, states)), "warnings": warnings}


@router.post("/api/flags")
def switch(site: CurrentSite, change: Switch) -> dict[str, object]:
    """As `lorimer flags` does."""
    notes = []
    if change.scope == "user":
        notes = switch_for_user(site.here, change.names, change.on).warnings
    else:
        set_flags(site.project, change.scope, change.names, change.on)
    held = [f for f in list_flags(site.here)[0] if f.name in change.names and change.on not in (None, f.on)]
    notes += [f"`{flag.name}` is unchanged for you: your {flag.set_by} setting wins." for flag in held]
    return flags(site) | {"message": " ".join(notes) or "Saved. It applies from the agents' next call."}


@router.post("/api/flags/all-on")
def all_on(site: CurrentSite, whole: WholeScope) -> dict[str, object]:
    """After the kill switch, go back to what was before it. Otherwise switch on all that the scope's list shows."""
    if whole.scope == "user":
        if not is_all_off(site.here, "user"):
            return switch(site, Switch(on=True, scope="user"))
        notes = switch_back_on_for_user(site.here).warnings
        return flags(site) | {"message": " ".join([_AS_BEFORE, *notes])}
    if is_all_off(site.project, whole.scope):
        switch_back_on(site.project, whole.scope)
        return flags(site) | {"message": _AS_BEFORE}
    names = [flag.name for flag in list_flags(site.project)[0] if not flag.personal]
    return switch(site, Switch(names=names, on=True, scope=whole.scope))


@router.get("/switches")
def page(site: CurrentSite, scope: Tab = "personal") -> HTMLResponse:
    shown, own = scope_view(site.here, scope), scope_view(site.here, "user")
    return site.page("switches.html", "Switches", **flags(site), shown=shown, own=own)
