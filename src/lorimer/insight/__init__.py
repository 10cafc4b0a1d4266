"""What the agents did: the index, reports, trust, provenance, baselines, alerts and export."""
