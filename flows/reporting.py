"""Writes the report."""

from pathlib import Path

from cbctt import __version__
from cbctt.flows.console import say
from cbctt.flows.output_files import save_file
from cbctt.flows.report_data import read_studies
from cbctt.report.page import render_page
from cbctt.warehouse.publishing import stamp_of
from cbctt.warehouse.refresh import upgrade
from cbctt.warehouse.workspace import Workspace


def write_report(workspace: Workspace, output: Path | None = None) -> Path:
    """Write the page on all of the workspace's studies, and return where it is.

    The file appears whole, however many processes write it at once.
    """
    target = output or workspace.report
    upgrade(workspace, say)
    while True:
        published = stamp_of(workspace)
        page = render_page(read_studies(workspace), __version__)
        save_file(target, [page.encode()], force=True)
        # Otherwise this page may have replaced that of a study which finished meanwhile.
        if published == stamp_of(workspace):
            return target


def update_report(workspace: Workspace) -> None:
    """Write the workspace's own report, unless it is newer than the warehouse."""
    report, database = workspace.report, workspace.database
    if not report.exists() or report.stat().st_mtime_ns <= database.stat().st_ctime_ns:
        say("writing the report")
        write_report(workspace)
