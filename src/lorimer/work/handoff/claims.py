"""Branch claims, by hand."""

import getpass
from typing import Any

from lorimer.core.clock import timestamp
from lorimer.core.errors import ConflictError, LorimerError
from lorimer.core.git import git
from lorimer.core.project import Project
from lorimer.core.redact import redact
from lorimer.session.claims import LIFE_SECONDS, Claims, branch_of, described, holder, new_claim


def _shown(claim: dict[str, Any]) -> dict[str, Any]:
    times = {"claimed_at": timestamp(claim["claimed_at"]), "expires_at": timestamp(claim["renewed_at"] + LIFE_SECONDS)}
    details = {key: claim[key] or None for key in ("worktree", "session", "host", "task")}
    return {"branch": claim["branch"], "claimed_by": holder(claim)} | times | details | {"guest": claim["guest"]}


def listing(project: Project) -> list[dict[str, Any]]:
    claims = (claim for claim in Claims(project.state).all if claim["branch"])
    return sorted(map(_shown, claims), key=lambda claim: claim["branch"])


def _place(project: Project, branch: str | None) -> tuple[str, str]:
    if project.checkout is None:
        raise LorimerError("this is not a git repository, so it has no branch to claim", remedy="Run `git init`.")
    name = (branch or branch_of(project.checkout)).removeprefix("refs/heads/")
    if not name:
        raise LorimerError("HEAD is detached", remedy="Name a branch.")
    if git(project.root, "check-ref-format", f"refs/heads/{name}") is None:
        raise LorimerError(f"`{name}` is not a valid branch name", remedy="`git branch` lists the branches.")
    return name, project.checkout.root


def take(project: Project, branch: str | None, name: str, session: str, *, force: bool) -> dict[str, Any]:
    """Of racing calls exactly one succeeds. Only a caller that says who it is can renew."""
    branch, worktree = _place(project, branch)
    name = redact(name)
    who = name or git(project.root, "config", "user.name") or getpass.getuser()
    with Claims(project.state) as claims:
        present = claims.on(branch)
        key, given = ("session", session) if session else ("name", name)
        own = [claim for claim in present if given and claim[key] == given]
        if present and not own and not force:
            remedy = "Use another branch, or take it with --force."
            raise ConflictError(f"`{branch}` is claimed by {described(present[0])}", remedy=remedy)
        claim = new_claim(branch, worktree, name="" if session else who, session=session)
        if own and not force:
            own[0]["renewed_at"] = claim["renewed_at"]
            return _shown(own[0])
        claims.drop(present)
        claims.all.append(claim)
    return _shown(claim)


def release(project: Project, branch: str | None, *, force: bool) -> list[dict[str, Any]]:
    branch, worktree = _place(project, branch)
    with Claims(project.state) as claims:
        present = claims.on(branch)
        if present and present[0]["worktree"] != worktree and not force:
            remedy = "Release it in that worktree, or here with --force."
            raise ConflictError(f"`{branch}` is claimed by {described(present[0])}", remedy=remedy)
        claims.drop(present)
    return list(map(_shown, present))
