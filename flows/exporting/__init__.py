"""The warehouse's contents, in the formats that other programs read."""
