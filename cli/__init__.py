"""The `cbctt` command: argument parsing and printing."""
