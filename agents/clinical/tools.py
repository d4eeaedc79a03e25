"""The lab table, whose patients are made up, and the tools of the audit stages."""

import sqlite3
from contextlib import closing
from typing import Any

from google.adk.tools import ToolContext

from adk_memory import save_memory

SCHEMA = "CREATE TABLE labs (patient TEXT, test TEXT /* INR, HbA1c or eGFR */, value REAL, unit TEXT, taken_on DATE)"
LABS = [
    ("Tobias Lindqvist", "INR", 2.4, "ratio", "2026-02-02"),
    ("Tobias Lindqvist", "INR", 4.6, "ratio", "2026-03-02"),
    ("Tobias Lindqvist", "eGFR", 58, "mL/min/1.73m2", "2026-03-02"),
    ("Greta Halvorsen", "HbA1c", 8.1, "%", "2025-11-17"),
    ("Greta Halvorsen", "HbA1c", 7.2, "%", "2026-02-16"),
    ("Samuel Adeyemi", "eGFR", 41, "mL/min/1.73m2", "2026-01-26"),
]
READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)


def query_labs(sql: str) -> dict[str, Any]:
    """Runs one SQLite SELECT on the labs table, and returns up to 50 rows."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(SCHEMA)
        db.executemany("INSERT INTO labs VALUES (?, ?, ?, ?, ?)", LABS)
        # A model wrote this SQL: it may only read, and not for long.
        db.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY)
        db.set_progress_handler(lambda: 1, 1_000_000)
        db.row_factory = sqlite3.Row
        try:
            return {"rows": [dict(row) for row in db.execute(sql).fetchmany(50)]}
        except sqlite3.Error as error:
            return {"error": f"{error}. Write one SELECT."}


async def save_qa_to_memory(question: str, answer: str, tool_context: ToolContext) -> dict[str, Any]:
    """Records a question about the protocols, and the answer that was given."""
    return await _record(f"Asked about the protocols: {question}\nAnswer: {answer}", tool_context)


async def save_query_to_memory(question: str, summary: str, tool_context: ToolContext) -> dict[str, Any]:
    """Records a question about lab results, and what the results showed."""
    return await _record(f"Looked up lab results: {question}\nFound: {summary}", tool_context)


async def _record(note: str, tool_context: ToolContext) -> dict[str, Any]:
    result = await save_memory(note, tool_context)
    # The user has had their answer, so the stage speaks again only to report a failure.
    tool_context.actions.skip_summarization = result["status"] == "ok"
    return result
