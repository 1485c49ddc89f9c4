"""Prefect flows and study files: the one place that wires the other packages together."""
