"""Reads a program's arguments the way getopt does."""

from __future__ import annotations

from functools import lru_cache


@lru_cache(maxsize=512)
def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


class Options:
    """`valued` names the options that take a value. With `stop`, the first operand ends the options.

    `long` names the options that the program lets one abbreviate.
    """

    def __init__(self, args: list[str], valued: str = "", *, stop: bool = False, long: str = "") -> None:
        self.given: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.dashes = -1
        """How many operands came before `--`; -1 without one."""
        takes = _names(valued)
        words = iter(args)
        for word in words:
            if word == "--":
                self.dashes = len(self.operands)
                self.operands += words
            elif word[:1] != "-" or word == "-":
                self.operands.append(word)
                if stop:
                    self.operands += words
            elif word.startswith("--") or word.partition("=")[0] in takes:
                name, equals, value = word.partition("=")
                fitting = [option for option in _names(long) if option.startswith(name)]
                name = fitting[0] if len(fitting) == 1 else name
                self.given.setdefault(name, []).append(next(words, "") if name in takes and not equals else value)
            else:
                for index, letter in enumerate(word[1:], 2):
                    is_valued = f"-{letter}" in takes
                    self.given.setdefault(f"-{letter}", []).append(
                        (word[index:] or next(words, "")) if is_valued else ""
                    )
                    if is_valued:
                        break

    def has(self, names: str) -> bool:
        return not _names(names).isdisjoint(self.given)

    def values(self, names: str) -> list[str]:
        if not self.given:
            return []
        return [value for name in names.split() for value in self.given.get(name, [])]

    def value(self, names: str) -> str | None:
        values = self.values(names)
        return values[-1] if values else None


def is_local(address: str) -> bool:
    """Whether a URL, or a host with its port, is this machine. HTTPie lets `:3000/x` stand for it."""
    host = address.split("://")[-1].partition("/")[0].rpartition("@")[2]
    name = host.partition(":")[0]
    is_loopback = name in ("localhost", "127.0.0.1", "0.0.0.0") or host.startswith(("[::1]", ":"))
    return is_loopback or name.endswith(".localhost")


def asks_for_help(args: list[str]) -> bool:
    """`-h` counts only at the end: to database clients it introduces a host."""
    options = args[: args.index("--")] if "--" in args else args
    return bool({"--help", "-help", "--version"} & set(options)) or args[-1:] == ["-h"] or args[:1] == ["help"]
