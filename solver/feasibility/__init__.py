"""Settles whether an instance has a timetable, with a witness or a proof."""
