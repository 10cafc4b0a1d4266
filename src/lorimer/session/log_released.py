"""Version 0.1 logged some facts only as words of `reason`. Its wording is fixed, so the fields can be read back."""

import re

from msgspec.structs import replace

from lorimer.session.log_reader import LogRecord

_FOR_THE_AGENT = re.compile(r"^Lorimer(?: \([^)]*\))?: | (?:Safer:|If this is really wanted).*")
_FORBIDDEN = re.compile(r"this would add `(.*)` at ")
_UNCOMMITTED = re.compile(r"(\S+) \((?:untracked|uncommitted changes)\)")


def with_fields(record: LogRecord) -> LogRecord:
    """A later record has `gists` whenever it has a reason, and is returned as it is."""
    if record.gists or not record.reason:
        return record
    forbidden = _FORBIDDEN.search(record.reason)
    return replace(
        record,
        gists=tuple(_FOR_THE_AGENT.sub("", line) for line in record.reason.split("\n")),
        forbidden=forbidden[1] if forbidden else "",
        uncommitted=tuple(_UNCOMMITTED.findall(record.reason)),
    )
