"""Sends each alert once to each channel, and remembers what is still owed."""

import os
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

from lorimer.core import files
from lorimer.core.errors import LorimerError
from lorimer.core.project import Project
from lorimer.insight.alerts.channels import Channel
from lorimer.insight.alerts.find import QUIET_DAYS, Alert

SCHEMA = 1
KEPT_DAYS = 90


@dataclass(frozen=True)
class Delivery:
    project: str
    alert: str
    message: str
    channel: str
    sent: bool


def _same_episode(entry: dict[str, Any], alert: Alert) -> bool:
    """Ids are not enough: an episode's first day moves when a day that looked bad at noon ends well."""
    gaps = (
        date.fromisoformat(alert.day) - date.fromisoformat(entry["last_day"]),
        date.fromisoformat(entry["day"]) - date.fromisoformat(alert.last_day),
    )
    return (entry["kind"], entry["subject"]) == (alert.kind, alert.subject) and max(gaps).days <= QUIET_DAYS


def _merge(entries: list[dict[str, Any]], alerts: list[Alert], channels: list[Channel]) -> None:
    for alert in alerts:
        entry = next((entry for entry in entries if _same_episode(entry, alert)), None)
        if entry is None:
            entries.append(entry := asdict(alert) | {"sent": {}})
        entry["last_day"] = max(entry["last_day"], alert.last_day)
        entry["sent"] = dict.fromkeys((channel.key for channel in channels), False) | entry["sent"]


def send_alerts(project: Project, alerts: list[Alert], channels: list[Channel], today: date) -> list[Delivery]:
    """Send what is new, and what failed before even if its episode is over."""
    folder = os.path.join(project.state, "alerts")
    file, name = os.path.join(folder, "sent.json"), os.path.basename(project.identity)
    if not alerts and not os.path.exists(file):
        return []
    files.make_private_folder(folder)
    deliveries = []
    with files.FolderLock(folder):
        stored = files.read_signed(file)
        if files.is_newer(file, SCHEMA):
            raise LorimerError("was written by another version", file=file, remedy="Upgrade Lorimer.")
        oldest = (today - timedelta(KEPT_DAYS)).isoformat()
        entries = [entry for entry in stored.get("alerts", []) if entry["last_day"] >= oldest]
        _merge(entries, alerts, channels)
        stored = {"schema": SCHEMA, "signature": "alerts", "alerts": entries}
        files.write_json(file, stored, durable=True)
        for entry in entries:
            for channel in channels:
                if entry["sent"].get(channel.key) is False:
                    sent = entry["sent"][channel.key] = channel.send(f"Lorimer: {name}", entry["message"])
                    files.write_json(file, stored, durable=True)
                    deliveries.append(Delivery(name, entry["id"], entry["message"], channel.name, sent))
    return deliveries


def send_test(channel: Channel) -> bool:
    return channel.send("Lorimer: test", "This channel will receive Lorimer's alerts.", "info")
