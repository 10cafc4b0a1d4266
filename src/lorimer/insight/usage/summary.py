"""The summary of one session's use of one model in one hour, and how it grows."""

from msgspec import Struct
from msgspec.structs import astuple, replace

from lorimer.core.clock import timestamp
from lorimer.hosts.transcripts.model import Response
from lorimer.insight.prices import LIST
from lorimer.session.log_fields import UsageFields
from lorimer.session.log_kind import LogKind
from lorimer.session.log_reader import LogRecord


class HourKey(Struct, frozen=True):
    host: str
    session: str
    model: str
    hour: str


class UsageFigures(Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0
    responses: int = 0
    tool_calls: int = 0
    commits: int = 0

    @property
    def numbers(self) -> tuple[int, ...]:
        """In the order of FIGURES."""
        return astuple(self)[: len(FIGURES)]

    @property
    def tokens(self) -> tuple[int, ...]:
        """In the order of TOKENS."""
        return self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens

    def as_response(self, time: float, model: str, *, fast: bool = False) -> Response:
        return Response(
            "",
            "",
            time,
            model,
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            cache_read_tokens=self.cache_read_tokens,
            cache_write_tokens=self.cache_write_tokens,
            cache_write_1h_tokens=self.cache_write_1h_tokens,
            responses=self.responses,
            fast=fast,
        )


FIGURES = UsageFigures.__struct_fields__


class ReadItems(UsageFigures, kw_only=True):
    """Responses and tool calls that have been read from a transcript, and are alike enough to be priced as one."""

    fast: bool
    opening: bool
    """The session's first response stands alone."""
    logged: bool
    """Whether a summary in the log has counted them."""
    first: float
    last: float
    keys: str
    """Their fingerprints, as the log writes them."""
    wrote: list[str]
    """Each action's paths, with NUL between them."""

    def response(self, model: str) -> Response:
        return self.as_response(self.first, model, fast=self.fast)


class HourCost(Struct, frozen=True):
    dollars: float
    source: str


class HourSummary(UsageFigures, omit_defaults=True):
    wrote: list[str] = []
    first: str | None = None
    last: str | None = None
    prompt_tokens: int | None = None
    cost_usd: float | None = None
    priced_by: str | None = None

    @property
    def cost(self) -> HourCost | None:
        return None if self.cost_usd is None else HourCost(self.cost_usd, self.priced_by or LIST)


def sums(items: list[ReadItems]) -> tuple[int, ...]:
    return tuple(map(sum, zip(UsageFigures().numbers, *(item.numbers for item in items), strict=True)))


def grown(before: HourSummary, read: list[ReadItems], model: str, *, has_lost_items: bool) -> HourSummary | None:
    """The next summary of an hour, with its old cost. None if the last one says it all.

    `has_lost_items` says that the last one counts items which can no longer be read. Then it is added to.
    """
    if not read:
        return None
    candidates = [before.numbers, sums(read)]
    if has_lost_items:
        new = sums([item for item in read if not item.logged])
        candidates.append(tuple(map(sum, zip(before.numbers, new, strict=True))))
    numbers = tuple(map(max, *candidates))
    wrote = sorted({path for item in read for paths in item.wrote for path in paths.split("\0")}.union(before.wrote))
    if numbers == before.numbers and wrote == before.wrote:
        return None
    # A tenth of a millisecond keeps a time that was parsed from being written a millisecond early.
    times = [timestamp(time + 1e-4) for item in read for time in (item.first, item.last)]
    times += filter(None, (before.first, before.last))
    summary = replace(
        before, **dict(zip(FIGURES, numbers, strict=True)), wrote=wrote, first=min(times), last=max(times)
    )
    if summary.prompt_tokens is None:
        summary.prompt_tokens = next((item.response(model).prompt_tokens for item in read if item.opening), None)
    return summary


def from_log(record: LogRecord) -> HourSummary:
    return HourSummary(
        input_tokens=record.input_tokens,
        output_tokens=record.output_tokens,
        cache_read_tokens=record.cache_read_tokens,
        cache_write_tokens=record.cache_write_tokens,
        cache_write_1h_tokens=record.cache_write_1h_tokens,
        responses=record.responses,
        tool_calls=record.tool_calls,
        commits=record.commit_count,
        wrote=list(record.wrote),
        first=record.first,
        last=record.last,
        prompt_tokens=record.prompt_tokens,
        cost_usd=record.cost_usd,
        priced_by=record.priced_by,
    )


def for_log(key: HourKey, summary: HourSummary, counted: str, cost: HourCost | None) -> UsageFields:
    return UsageFields(
        event=LogKind.USAGE,
        host=key.host,
        session=key.session,
        model=key.model,
        hour=key.hour,
        input_tokens=summary.input_tokens,
        output_tokens=summary.output_tokens,
        cache_read_tokens=summary.cache_read_tokens,
        cache_write_tokens=summary.cache_write_tokens,
        cache_write_1h_tokens=summary.cache_write_1h_tokens,
        responses=summary.responses,
        tool_calls=summary.tool_calls,
        commits=summary.commits,
        wrote=summary.wrote,
        first=summary.first,
        last=summary.last,
        prompt_tokens=summary.prompt_tokens,
        counted=counted,
        cost_usd=cost.dollars if cost else None,
        priced_by=cost.source if cost else None,
    )
