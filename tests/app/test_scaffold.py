import pytest

from lorimer.audit.run import audit

CREATED = [
    ".github/pull_request_template.md",
    *(f"docs/{name}.md" for name in "README adr/README adr/template context-contract decisions glossary".split()),
    "docs/onboarding.md",
]


def scaffold(box, *args):
    return box.lorimer("scaffold", "--format", "json", *args).json


def said(box):
    return [(finding.severity, finding.message) for finding in audit(str(box.repo)).findings]


def test_it_creates_what_is_missing_once_and_passes_the_audit(box):
    assert scaffold(box, "--dry-run")["created"] == CREATED and box.tree() == {}
    assert scaffold(box)["created"] == CREATED and said(box) == []
    box.write({"docs/glossary.md": ""})
    before = box.tree()
    assert scaffold(box)["created"] == [] and box.tree() == before


def test_the_index_links_to_what_the_repository_already_has(box):
    own = ["GLOSSARY.md", "doc/decisions/0001-a.md", "doc/배포 (1).md", "doc/api/a.md", "PULL_REQUEST_TEMPLATE.md"]
    box.write(dict.fromkeys(own, "Text\n"))
    created = scaffold(box)["created"]
    assert created == [f"doc/{name}.md" for name in ("README", "context-contract", "decisions", "onboarding")]
    assert all(link in box.read("doc/README.md") for link in ("(../GLOSSARY.md)", "(decisions)", "(api/)", "배포"))
    assert said(box) == []


@pytest.mark.parametrize("own", ["docs/index.md", "docs/Readme.md", "docs/index.rst", "mkdocs.yml"])
def test_an_index_of_the_teams_own_is_kept(box, own):
    box.write({own: "Ours\n"})
    result = scaffold(box)
    assert not box.exists("docs/README.md") and box.read(own) == "Ours\n"
    assert [finding["file"] for finding in result["findings"]] == [own] and said(box) == []


@pytest.mark.parametrize("config", [{}, {".lorimer/config.toml": 'targets = ["codex"]\n'}])
def test_the_projects_templates_come_first(box, config):
    templates = {"glossary.md": "# 용어\r\n".encode("utf-16"), "runbook.md": "# Runbook\n", "README.md": "Pages:\n"}
    box.write(config | {f".lorimer/templates/docs/{name}": text for name, text in templates.items()})
    scaffold(box)
    assert box.read("docs/glossary.md") == "# 용어\n" and "- [Runbook](runbook.md)" in box.read("docs/README.md")
    assert said(box) == []


def test_it_writes_through_no_link_and_over_no_file(box):
    (box.top / "outside").mkdir()
    (box.repo / "docs").symlink_to(box.top / "outside")
    box.write({".github": "a file"})
    assert "--docs" in box.lorimer("scaffold", status=2).err
    assert len(scaffold(box, "--docs", "guide")["created"]) == len(CREATED) - 1
    assert box.tree(box.top / "outside") == {} and box.read(".github") == "a file"


def test_the_audit_finds_and_fixes_a_page_that_the_index_lacks(box):
    scaffold(box)
    box.write({"docs/README.md": box.read("docs/README.md").replace("\n", "\r\n")})
    box.commit({"docs/b.md": "# Deploying\n[more](c.md)", "docs/adr/0001-x.md": "", "docs/_part.md": ""})
    box.git("mv", "docs/glossary.md", "docs/terms.md")
    box.commit({"docs/a.md": ""})
    assert sorted(message for severity, message in said(box) if severity == "error") == [
        "the docs index does not lead to `docs/a.md`",
        "the docs index does not lead to `docs/b.md`",
        "the docs index links to `glossary.md`, which does not exist",
    ]
    box.lorimer("audit", "--fix")
    assert box.read("docs/README.md").endswith(".\r\n- [a.md](a.md)\r\n- [Deploying](b.md)\r\n")
    box.write({"docs/c.md": "Reached through b.md"})
    assert "(terms.md)" in box.read("docs/README.md") and said(box) == []


def test_an_unmarked_index_gets_advice_only_when_it_is_nearly_complete(box):
    pages = {f"docs/p{n}.md": "" for n in range(6)}
    box.write(pages | {"docs/README.md": "[a](p0.md) [gone](gone.md)\n"})
    assert said(box) == []
    box.write({"docs/README.md": "".join(f"- [p](p{n}.md)\n" for n in range(5))})
    assert said(box) == [("advice", "links to 5 pages of its folder, but does not lead to `docs/p5.md`")]
    box.write({"mkdocs.yml": ""})
    assert said(box) == []
