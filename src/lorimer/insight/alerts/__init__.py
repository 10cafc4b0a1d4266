"""Alerts: finding them in the index, and sending them."""
