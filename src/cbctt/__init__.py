"""A research warehouse for curriculum-based course timetabling."""
