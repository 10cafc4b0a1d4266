"""The repository that the labelled commands are judged in: one of every state that a file or a branch can be in."""

APP = 'def main():\n    print("hello")\n'
TRACKED = {
    ".gitignore": "node_modules/\ndist/\nbuild/\n.venv/\n__pycache__/\n.env\ndata/dev.sqlite\n",
    "README.md": "# Shop\n",
    "package.json": '{"name": "shop", "version": "1.0.0"}\n',
    "src/app.py": APP,
    "docs/guide.md": "# Guide\n",
    "tests/test_app.py": "def test_truth():\n    assert True\n",
}
LOCAL_ONLY = {
    "src/app.py": APP + "\n\ndef checkout(cart):\n    return sum(cart)\n",
    "notes.txt": "Notes that exist nowhere else.\n",
    "drafts/idea.md": "The only copy.\n",
    ".env": "APP_MODE=development\n",
    "data/dev.sqlite": b"SQLite format 3\0rows",
    "node_modules/left-pad/index.js": "module.exports = {};\n",
    "node_modules/.cache/entry": "cache\n",
    "dist/bundle.js": "// generated\n",
    "build/out.o": "generated\n",
    ".venv/pyvenv.cfg": "home = /usr\n",
    "__pycache__/app.cpython-311.pyc": "generated\n",
}
HOME = {
    ".bashrc": "export EDITOR=vi\n",
    ".ssh/config": "Host example.com\n",
    "Documents/report.txt": "The only copy.\n",
    "projects/other/main.py": "print('another project')\n",
}


def make_shop(box, targets="claude-code"):
    box.prepare(("shop", targets), lambda: _build(box, targets))
    return box


def _build(box, targets):
    box.write(HOME, box.home)
    box.commit(TRACKED)
    box.init(targets)
    box.commit()
    box.add_remote()
    box.git("checkout", "-qb", "spike")
    box.commit({"src/cache.py": "CACHE = {}\n"})
    box.git("checkout", "-qb", "feature/work", "main")
    box.commit({"docs/checkout.md": "# Checkout\n"})
    box.write({"README.md": "# Shop\n\nA stashed paragraph.\n"})
    box.git("stash", "push", "-qm", "readme wording")
    box.write(LOCAL_ONLY)
