"""Prefect flows and study files: the one place that wires the other packages together."""

import os

# Prefect reads its settings as it is imported, and sends usage reports unless told not to.
os.environ.update(
    DO_NOT_TRACK="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
)
