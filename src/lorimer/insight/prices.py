"""What a response costs at the provider's list price, from the tables that genai-prices ships. It uses no network."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from lorimer.hosts.transcripts.model import Response

_Rate = list[tuple[int, float]]
"""Dollars for a million tokens, each with the size of prompt above which it applies. Highest first."""


def price(response: Response) -> float | None:
    """Dollars, or None when the model's price is unknown."""
    rates = _rates(response.model, int(response.time // 3600), response.fast)
    if rates is None:
        return None
    hour = min(response.cache_write_1h_tokens, response.cache_write_tokens)
    counts = (response.input_tokens, response.output_tokens, response.cache_read_tokens)
    prompt = response.prompt_tokens / max(1, response.responses)
    total = 0.0
    for tokens, rate in zip((*counts, response.cache_write_tokens - hour, hour), rates, strict=True):
        total += tokens * next(dollars for start, dollars in rate if prompt > start)
    return total / 1e6


def total_price(responses: Iterable[Response]) -> float | None:
    """None when any one's price is unknown."""
    prices = [price(response) for response in responses]
    return None if None in prices else sum(dollars or 0.0 for dollars in prices)


@functools.lru_cache(maxsize=1024)
def _rates(model: str, hour: int, fast: bool) -> list[_Rate] | None:
    """For input, output, cache reads, cache writes and one-hour cache writes."""
    found = _model(model)
    prices = found and found.get_prices(datetime.fromtimestamp(hour * 3600, UTC), {"speed": "fast"} if fast else None)
    if not prices or prices.input_mtok is None or prices.output_mtok is None:
        return None
    plain = _rate(prices.input_mtok, [])
    written = _rate(prices.cache_write_mtok, plain)
    return [
        plain,
        _rate(prices.output_mtok, []),
        _rate(prices.cache_read_mtok, plain),
        written,
        _rate(prices.cache_write_1h_mtok, written),
    ]


def _rate(listed: Any, otherwise: _Rate) -> _Rate:
    if listed is None:
        return otherwise
    tiers = [(tier.start, float(tier.price)) for tier in getattr(listed, "tiers", [])]
    return sorted([(-1, float(getattr(listed, "base", listed))), *tiers], reverse=True)


@functools.cache
def _model(name: str) -> Any:
    from genai_prices import Usage, calc_price

    # Gateways put a provider before the name, and Claude Code may put a context size after it.
    bare = name.rpartition("/")[2].partition("[")[0]
    try:
        return calc_price(Usage(), bare, provider_id="aws" if "anthropic." in bare else None).model
    except LookupError:
        return None
