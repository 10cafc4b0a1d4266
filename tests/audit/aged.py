"""Short ways to audit the `old` repository, which has a long history."""

from tests.audit.samples import SKILL, report

GUIDE = ".claude/skills/ops/SKILL.md"
OURS = f"{SKILL}See `src/color_string.go`.\n\n"
TREE = "```\nsrc/\n├── app.py\n├── color_string.go\n└── plan_b.py{}\n```\n"


def severities(box, *args):
    return [f["severity"] for f in report(box, *args)["findings"] if f["severity"] in ("error", "advice")]


def delete_after(box, documents, *paths):
    box.commit(documents | dict.fromkeys(paths, "a = 1\n"))
    box.git("rm", *paths)
    box.commit()
    return severities(box)
