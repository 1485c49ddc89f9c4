"""What the models left out."""

import pandas as pd

from cbctt.report.blocks import Table
from cbctt.report.rows import records


def notes_table(notes: pd.DataFrame) -> Table:
    rows = [[row.note] for row in records(notes)]
    return Table("Notes: what was left out or not fitted", "", ["Note"], rows, is_folded=True)
