"""A real agent commits, and the commit is known for its own after a person has rebased it."""

import pytest

from tests.support.agents import HOSTS, run_agent
from tests.support.commits import explained, person_commits

pytestmark = pytest.mark.agents

RULE = {".lorimer/rules/api.md": '---\npaths: ["api/**"]\n---\nReturn DTOs.\n'}
WRITE = ("write", "api/cart.py", "total = 0\n")


@pytest.mark.parametrize("host", HOSTS)
def test_a_real_commit_is_recorded(box, host):
    box.init()
    box.write(RULE)
    box.lorimer("sync", "--apply")
    box.commit({"api/__init__.py": ""})
    box.git("switch", "-qc", "feature")
    # The first write is denied with the rule.
    run_agent(box, host, [WRITE, WRITE, ("shell", "git add api && git commit -m 'Add the cart'")])
    original = box.git("rev-parse", "HEAD")
    assert box.git("log", "-1", "--format=%s") == "Add the cart", box.log()
    box.git("switch", "-q", "main")
    person_commits(box, {"notes.md": "By hand.\n"})
    box.git("rebase", "-q", "main", "feature")
    known = explained(box)
    assert (known.get("host"), known.get("original")) == (host, original), box.log()
    assert known["model"] and known["session"] and "api" in known["rules"]
    assert not explained(box, "main")["recorded"]
