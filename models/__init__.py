"""Data frames in, data frames out: graph metrics and statistical models. No I/O."""
