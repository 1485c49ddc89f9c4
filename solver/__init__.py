"""Timetabling itself: instances, formats, the validator and the searches. No database."""
