"""The log as OpenTelemetry events and metrics."""
