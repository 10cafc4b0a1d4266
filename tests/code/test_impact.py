import pytest

PROJECTS = {
    "python": {
        "src/shop/pay.py": "def Pay(a):\n    pass\n",
        "src/shop/__init__.py": "",
        "src/shop/cart.py": "from .pay import (\n    Pay,\n)\nPay(1)\n",
        "tests/test_cart.py": "from shop import cart\n",
        "other.py": "# from shop import pay\nimport pay\n",
    },
    "typescript": {
        "src/pay.ts": "export const Pay = (a) => {}\n",
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}, // c\n}',
        "src/cart/index.ts": "import { Pay } from '../pay.js'\n\n\nPay(1)\n",
        "app.tsx": "const cart = await import('@/cart')\n",
        "other.ts": "// import './src/pay'\n",
    },
    "java": {
        "main/shop/Till.java": "package shop;\nclass Till {\n  public void Pay(a) {}\n}\n",
        "main/shop/Cart.java": "package shop;\nclass Cart {\n Till t;\n void f() { t.Pay(1); }\n}\n",
        "test/web/Page.java": "package web;\nimport shop.Cart;\n",
        "main/shop/Other.java": "package shop;\nclass Other {}\n",
    },
    "go": {
        "pay/pay.go": "package pay\nfunc Pay(a) {}\n",
        "go.mod": "module example.test/shop\n",
        "cart/cart.go": 'package cart\nimport "example.test/shop/pay"\nfunc Total() {\n pay.Pay(1) }\n',
        "main.go": 'package main\nimport (\n "example.test/shop/cart"\n)\nvar x = cart.Total\n',
        "pay/other.go": "package pay\nfunc Other() {}\n",
    },
}


@pytest.mark.parametrize("language", PROJECTS)
def test_dependents_and_callers_of_a_changed_signature(box, language):
    files = PROJECTS[language]
    box.commit(files)
    changed = next(iter(files))
    box.edit(changed, "(a)", "(a, b)")
    result = box.lorimer("impact", "--format", "json").json
    [direct] = result["direct"]
    assert "cart" in direct.lower() and len(result["dependents"]) == 2 and result["level"] == "low"
    assert [(s["name"], s["callers"]) for s in result["signatures"]] == [("Pay", [f"{direct}:4"])]


@pytest.mark.parametrize(
    ("code", "imports_it"),
    [
        ("import a from './pay'", True),
        ('export * from/* why */"./pay"', True),
        ("const a = require( // why\n './pay')", True),
        ("// it's from 'there\nimport './pay'", True),
        ("const text = \"import a from './pay'\"", False),
        ("/* require('./pay') */", False),
    ],
)
def test_only_a_real_import_makes_a_script_depend(box, code, imports_it):
    box.commit({"pay.ts": "", "cart.ts": f"{code}\n"})
    assert bool(box.lorimer("impact", "pay.ts", "--format", "json").json["dependents"]) == imports_it


@pytest.mark.parametrize(("count", "level"), [(5, "low"), (6, "medium"), (20, "medium"), (21, "high")])
def test_levels_and_the_commit_that_needs_confirmation(box, count, level):
    box.init("claude-code", {"base.py": ""} | {f"m{n}.py": "import base\n" for n in range(count)})
    box.commit()
    box.write({"base.py": "x = 1\n"})
    section = box.lorimer("impact", "--format", "markdown").out
    assert section.startswith(f"## Impact: {level}") and ("splitting" in section) == (level == "high")
    assert not box.judge("git commit -am x").denied
    box.lorimer("flags", "on", "impact_block")
    assert box.judge("git add . && git commit -m x").denied == (level == "high")


@pytest.mark.parametrize(
    ("path", "before", "after", "names"),
    [
        ("a.py", "def f(a: int | None): ...\n", "def f(a: int | None, b: str | None): ...\n", ["f"]),
        ("a.py", "\ufeffdef f(a): ...\r\n", "def f(b): ...\n", ["f"]),
        ("test_a.py", "def test_one(): ...\n", "def test_two(): ...\n", []),
        ("a.ts", "export const size = (1 + 2) * 3\n", "export const size = (1 + 4) * 3\n", []),
    ],
)
def test_what_counts_as_a_changed_signature(box, path, before, after, names):
    box.commit({path: before})
    box.write({path: after})
    assert [each["name"] for each in box.lorimer("impact", "--format", "json").json["signatures"]] == names


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"tools/json.py": "", "app/a.py": "import json\n"}, []),
        ({"index.js": "", "test/a.js": "require('..')\n"}, ["test/a.js"]),
        (
            {"src/b.ts": "", "tsconfig.app.json": '{"compilerOptions": {"baseUrl": "src"}}', "a.ts": "import 'b'"},
            ["a.ts"],
        ),
        ({"ui/src/b.ts": "", "ui/package.json": '{"name": "@x/ui"}', "a.ts": "import '@x/ui/b'"}, ["a.ts"]),
    ],
)
def test_how_imports_are_resolved(box, files, expected):
    box.commit(files)
    assert box.lorimer("impact", next(iter(files)), "--format", "json").json["dependents"] == expected


def test_a_commit_is_measured_whatever_its_files_are_called_and_wherever_it_is_made(box):
    box.init("claude-code", {"결제.py": ""} | {f"app/m{n}.py": "import 결제\n" for n in range(21)})
    box.commit()
    box.write({"결제.py": "x = 1\n"})
    box.lorimer("flags", "on", "impact_block")
    for command in ("git commit -am x", "cd app && git add -A && git commit -m x"):
        assert "21 files depend" in box.judge(command).reason


def test_staged_impact_reads_the_index(box):
    box.commit({"pay.ts": "export class Till {\n  pay(a) {}\n}\n", "cart.ts": "import './pay'\ntill.pay(1)\n"})
    box.edit("pay.ts", "(a)", "(a, b)")
    box.git("add", "pay.ts")
    box.edit("pay.ts", "(a, b)", "(a)")
    box.write({"cart.ts": "", "new.ts": "import './pay'\n"})
    result = box.lorimer("impact", "--staged", "--format", "json").json
    assert result["dependents"] == ["cart.ts"]
    assert [(s["after"], s["callers"]) for s in result["signatures"]] == [("pay(a, b)", ["cart.ts:2"])]


def test_a_file_that_cannot_be_parsed_keeps_its_imports_and_is_named(box):
    box.commit({"pay.py": "def pay(a): ...\n", "cart.py": "def (\nimport pay\n", "doc.py": "'''\nimport pay\n'''\n"})
    box.write({"pay.py": "def pay(a\n"})
    result = box.lorimer("impact", "--format", "json").json
    assert (result["dependents"], result["signatures"], result["unparsed"]) == (["cart.py"], [], ["pay.py"])
