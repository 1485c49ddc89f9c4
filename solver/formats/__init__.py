"""The text files of the field: `.ctt` and `.ectt` instances, and timetables."""
