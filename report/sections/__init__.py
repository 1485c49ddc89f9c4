"""One module for each topic: its findings, figures and tables."""
