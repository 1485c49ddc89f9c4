"""The compiled core: the search state, one module per cost rule, the moves and their loop."""
