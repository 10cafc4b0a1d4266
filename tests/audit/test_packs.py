from lorimer.audit.run import audit

PACK = {
    "pack.toml": 'schema = 1\nname = "org"\n',
    "rules/used.md": "Build with `npm run biuld`.\n<!-- on-demand: more | When releasing -->\nSee `src/theirs.ts`.\n",
    "rules/unused.md": "Test with `npm run nothing`.\n",
    "skills/ship/SKILL.md": "---\nname: ship\ndescription: Use to ship\n---\nSteps.\n",
}


def test_only_compiled_pack_files_are_audited_and_none_is_fixed(box):
    box.write(PACK, box.top / "org")
    box.init("claude-code", {"package.json": {"scripts": {"build": "tsc"}}, "src/a.ts": ""})
    box.lorimer("pack", "add", str(box.top / "org"))
    box.write({".lorimer/config.toml": 'disable = ["rules/unused"]\n' + box.read(".lorimer/config.toml")})
    box.lorimer("sync", "--apply")
    result = audit(str(box.repo))
    pinned = [path.removeprefix(".lorimer/packs/org/") for path in result.documents if "/packs/" in path]
    assert pinned == ["rules/used.md", "skills/ship/SKILL.md"]
    [found] = [finding for finding in result.findings if "biuld" in finding.message]
    assert found.file.endswith("org/rules/used.md") and found.fix is None
    assert not any(finding.severity == "error" and finding is not found for finding in result.findings)
    before = box.tree()
    box.lorimer("audit", "--fix", "--unsafe", status=None)
    assert box.tree() == before


def test_the_standard_profile_passes(box):
    box.init("claude-code,codex")
    box.write({".lorimer/config.toml": 'profile = "standard"\n' + box.read(".lorimer/config.toml")})
    box.write({".lorimer/rules/own.md": "Use the `commit` skill.\n"})
    box.lorimer("sync", "--apply")
    assert audit(str(box.repo)).count("error") == 0
