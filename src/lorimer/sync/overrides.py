"""Turns a pack's block into the project's own, so that it can be edited."""

from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.source.blocks import pack_blocks
from lorimer.source.packs import Pack


def override(plan: Plan, packs: list[Pack], path: str) -> str | None:
    """Copy the block that holds a pack's file, once. Returns the copy of that file; None for any other path."""
    for block in (block for pack in packs if path.startswith(f"{pack.folder}/") for block in pack_blocks(pack)):
        name = path.removeprefix(f"{block.folder}/")
        if name in block.files:
            for inner, blob in block.files.items():
                if plan.read(f"{SOURCE}/{block.kind}/{inner}") is None:
                    plan.write(f"{SOURCE}/{block.kind}/{inner}", blob.data, executable=blob.executable)
            return f"{SOURCE}/{block.kind}/{name}"
    return None
