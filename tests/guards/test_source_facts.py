import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorimer.code.forbid import matching_lines
from lorimer.code.matches import added, fingerprint
from lorimer.code.signatures import signatures
from lorimer.shell.awk import Awk
from lorimer.shell.interpreter import analyse
from tests.support.outside import require

OLD = "def a():\n    print('one')\n    x = 1\n\ndef b():\n    y = 2\n    return y\n"


@pytest.mark.parametrize(
    ("after", "lines"),
    [
        (OLD.replace("print(", "eval("), [2]),
        (OLD.replace("    print('one')\n", "").replace("y = 2", "y = 2\n    print(y)"), [6]),
        (OLD.replace("x = 1", "print('two')"), [3]),
        (OLD.replace("x = 1", "print('one')"), [3]),
        (OLD.replace("'one'", "name"), []),
        (OLD.replace("print('one')", 'print(\n        "one",\n    )'), []),
        (OLD.replace("    print('one')\n", "").replace("y = 2", "if y:\n        print('one')"), []),
        ("import os\n" * 9 + OLD.replace("one", "two"), []),
    ],
)
def test_a_removed_match_does_not_pay_for_a_new_one(after, lines):
    old, new = (matching_lines(r"(print|eval)\(", "a.py", text) for text in (OLD, after))
    assert [line for line, _ in added(fingerprint(OLD, old), after, new)] == lines


def test_methods_of_exported_classes_and_interfaces_have_signatures():
    text = """export default class Cart<T extends { id: string }> extends Base {
  private total = sum(1);
  label =
    format("}");
  size = (1 + 2) * 3;
  constructor(private readonly db: Db) { super(db); }
  @Get(':id')
  public async find<K>(
    id: string,
  ): Promise<T> {
    if (id) { helper(id); }
  }
  private hide(a) {}
  #secret(a) {}
  _inner(a) {}
  static of(a = "x") {}
  onClick = (event: Event): void => {};
}
class Hidden { run(a) {} }
class Later { run(a) {} }
export { Later };
export interface Store {
  load(id: string): Promise<void>
  save?(id: string): void;
}
"""
    assert signatures("a.ts", text) == {
        "Cart.constructor": "constructor(private readonly db: Db)",
        "Cart.find": "async find(id: string) : Promise<T>",
        "Cart.of": 'static of(a = "x")',
        "Cart.onClick": "onClick(event: Event) : void",
        "Later.run": "run(a)",
        "Store.load": "load(id: string) : Promise<void>",
        "Store.save": "save(id: string) : void",
    }


def test_methods_of_java_interfaces_have_signatures():
    text = """@Repository
public interface Orders extends Base<Order, Long> {
    int LIMIT = limit(5);
    @Query("select (o) from {x};")
    List<Order> find(@Param("id") long id) throws Missing;
    public void save(Order o);
    default int count() { return size(all()); }
    private void help() {}
}
class Other { void hidden(int a) {} }
"""
    assert signatures("Orders.java", text) == {
        "find": 'List<Order> find(@Param("id") long id) throws Missing',
        "save": "void save(Order o)",
        "count": "int count()",
    }


def test_staged_impact_reads_the_index(box):
    box.commit({"pay.ts": "export class Till {\n  pay(a) {}\n}\n", "cart.ts": "import './pay'\ntill.pay(1)\n"})
    box.edit("pay.ts", "(a)", "(a, b)")
    box.git("add", "pay.ts")
    box.edit("pay.ts", "(a, b)", "(a)")
    box.write({"cart.ts": "", "new.ts": "import './pay'\n"})
    result = box.lorimer("impact", "--staged", "--format", "json").json
    assert result["dependents"] == ["cart.ts"]
    assert [(s["after"], s["callers"]) for s in result["signatures"]] == [("pay(a, b)", ["cart.ts:2"])]


@pytest.mark.parametrize(
    "program",
    [
        "{print $NF, $(NF-1)}",
        'NR>1 && $2 >= 10 {print "d/" $1 ".bak"}',
        "!seen[$2]++",
        '$1 !~ /^a/ { printf "%s\\n", substr($0, 3, 4); next } { print toupper($1) }',
        'BEGIN { FS = "[./]" } { if (length($1) > 1) print $2 }',
        '{ gsub(/[0-9]/, "<&>"); $1 = ""; print }',
        "NR % 2 == 0; END { print NR }",
    ],
)
def test_awk_is_followed_as_awk_runs(program):
    text, reader = "a.txt 9 x\nsrc/b.py 10 y\ncc.md 10 z\n", Awk({})
    real = subprocess.run(
        [require(shutil.which("awk"), "needs awk"), program], input=text.encode(), capture_output=True
    )
    assert reader.follow(program, text.splitlines()) and "".join(reader.printed) == real.stdout.decode()


AWK_PIECES = [*'{}()[]$!~,;=<>+-*/%"\n 1', "print ", "printf ", "if ", "NF", "x", "++", "&&", "/a/", '"b"', "sub("]


@given(st.lists(st.sampled_from(AWK_PIECES), max_size=12).map("".join))
def test_any_awk_program_is_followed_or_refused(program):
    assert Awk({}).follow(program, ["a b", ""]) in (True, False)


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("cd api && pytest > out.log 2>&1", True),
        ("date; uv run pytest && date", True),
        ("set -euo pipefail; pytest | tail; date", True),
        ("pytest || exit 1", True),
        ("out=$(pytest)", True),
        ("pytest 2>&1 | tail -5", False),
        ("bash -c 'pytest | tee log'", False),
        ("pytest || true", False),
        ("pytest; date", False),
        ("set -e; set +e; pytest; date", False),
        ('echo "$(pytest)"', False),
        ("if pytest; then date; fi", False),
    ],
)
def test_whose_failure_fails_the_command(command, counts):
    effects = analyse(command, "/")
    assert [effects.must_succeed(run) for run in effects.runs if run.program == "pytest"] == [counts]
