"""Ranks rules by how much they have to do with a task, offline and in any script."""

import math
import re
from collections import Counter
from typing import NamedTuple

from lorimer.source.model import Rule
from lorimer.source.rules import names

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[^\W\d_\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}")
_COMMON = frozenset(
    "a an and are as at be before by do for from has have if in is it its not of on or our that the this to we when "
    "with you your please make add new use".split()
)
_LABEL_WEIGHT = 4
_CHANCE = 0.25


class Match(NamedTuple):
    score: float
    is_about: bool
    """Whether the rule is about the task, and does not merely share a word with it."""


def terms(text: str) -> list[str]:
    """Word stems; for Korean, Japanese and Chinese, whose words carry particles or no spaces, pairs of characters."""
    found = []
    for word in _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()):
        if word[0] >= "\u3040":
            found += [word[at : at + 2] for at in range(max(1, len(word) - 1))]
        elif word not in _COMMON:
            found.append(re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word)[:6])
    return found


def scores(task: str, rules: list[Rule]) -> list[Match]:
    """BM25, in which a word of a rule's name, description or `keywords` counts for more than one of its text."""
    labels = [terms(" ".join([rule.slug, rule.description, *names(rule.meta.get("keywords"))])) for rule in rules]
    bags = [Counter(terms(rule.body) + label * _LABEL_WEIGHT) for rule, label in zip(rules, labels, strict=True)]
    # A rule and its parts share their keywords, which does not make those common.
    wholes: dict[str, set[str]] = {}
    for rule, bag in zip(rules, bags, strict=True):
        wholes.setdefault(rule.part_of or rule.slug, set()).update(bag)
    holding = Counter(term for whole in wholes.values() for term in whole)
    average = sum(bag.total() for bag in bags) / len(bags) if bags else 0
    asked = set(terms(task))

    def weight(term: str, bag: Counter[str]) -> float:
        rarity = math.log(1 + (len(wholes) - holding[term] + 0.5) / (holding[term] + 0.5))
        return rarity * bag[term] * 2.2 / (bag[term] + 1.2 * (0.25 + 0.75 * bag.total() / average))

    found = []
    for rule, label, bag in zip(rules, labels, bags, strict=True):
        shared = sorted(asked & bag.keys())
        # Once a rule lists its keywords, one stray word of its text is chance.
        is_about = bool(asked.intersection(label)) or len(shared) > (2 if rule.meta.get("keywords") else 0)
        found.append(Match(sum(weight(term, bag) * (1 if is_about else _CHANCE) for term in shared), is_about))
    return found
