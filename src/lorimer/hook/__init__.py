"""The per-event entry point: payload -> Event -> guards -> Verdict -> answer."""
