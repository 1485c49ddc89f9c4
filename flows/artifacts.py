"""What a flow run shows in Prefect."""

import re
import textwrap
from collections.abc import Sequence

from prefect.artifacts import create_markdown_artifact


def attach_headlines(study: str, headlines: str, skipped: Sequence[str]) -> None:
    text = "\n".join([headlines, *(f"\nLeft out: {each}" for each in skipped)])
    # In a block of code, users' names stay text. A key takes letters, digits and hyphens only.
    key = re.sub("[^a-z0-9]+", "-", f"cbctt-{study.lower()}")[:200]
    create_markdown_artifact(textwrap.indent(text, "    "), key, "The study's main results")
