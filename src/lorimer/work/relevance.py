"""Ranks rules by how much they have to do with a task, offline and in any script."""

import math
import re
from collections import Counter

from lorimer.source.model import Rule
from lorimer.source.rules import names

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[^\W\d_\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}")
_COMMON = frozenset(
    "a an and are as at be before by do for from has have if in is it its not of on or our that the this to we when "
    "with you your please make add new use".split()
)
_LABEL_WEIGHT = 4


def terms(text: str) -> list[str]:
    """Word stems; for Korean, Japanese and Chinese, whose words carry particles or no spaces, pairs of characters."""
    found = []
    for word in _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()):
        if word[0] >= "\u3040":
            found += [word[at : at + 2] for at in range(max(1, len(word) - 1))]
        elif word not in _COMMON:
            found.append(re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word)[:6])
    return found


def scores(task: str, rules: list[Rule]) -> list[float]:
    """BM25, in which a word of a rule's name, description or `keywords` counts for more than one of its text."""
    bags = []
    for rule in rules:
        label = " ".join([rule.slug, rule.description, *names(rule.meta.get("keywords"))])
        bags.append(Counter(terms(rule.body) + terms(label) * _LABEL_WEIGHT))
    holding = Counter(term for bag in bags for term in bag)
    average = sum(bag.total() for bag in bags) / len(bags) if bags else 0
    asked = set(terms(task))

    def weight(term: str, bag: Counter[str]) -> float:
        rarity = math.log(1 + (len(bags) - holding[term] + 0.5) / (holding[term] + 0.5))
        return rarity * bag[term] * 2.2 / (bag[term] + 1.2 * (0.25 + 0.75 * bag.total() / average))

    return [sum(weight(term, bag) for term in sorted(asked & bag.keys())) for bag in bags]
