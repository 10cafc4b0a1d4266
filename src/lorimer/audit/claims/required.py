"""What people call the things that a project requires."""

import re
from itertools import combinations

from lorimer.audit.claims.packages import Package, key_of

_MAX_WORDS = 5


class RequiredNames:
    def __init__(self, packages: list[Package]) -> None:
        names = {key: each[0].name for package in packages for key, each in package.requirements.items()}
        self._keys = set(names)
        self._by_words: dict[tuple[str, ...], set[str]] = {}
        for key, name in names.items():
            words = re.findall(r"[a-z\d]+", name.lower())[:_MAX_WORDS]
            is_a_family = "/" in name and words[:1] != ["types"]
            for called in [*combinations(words, 2), *([tuple(words[:1])] if is_a_family else [])]:
                self._by_words.setdefault(called, set()).add(key)

    def keys(self, subject: str) -> frozenset[str]:
        """Its own key, or else those of its family: Tauri is `@tauri-apps/*`, and React Router `react-router-dom`."""
        if key_of(subject) in self._keys:
            return frozenset([key_of(subject)])
        return frozenset(self._by_words.get(tuple(subject.lower().split()), ()) if subject[0].isupper() else ())
