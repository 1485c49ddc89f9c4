"""What tells a generated instance from a real one, and from a copy of one."""
