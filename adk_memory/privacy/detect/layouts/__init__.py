"""Finds the labelled values of a text that is laid out as data."""

from adk_memory.privacy.detect.layouts import hl7, json_text, tables
from adk_memory.privacy.detect.layouts.field import Field
from adk_memory.privacy.findings import Cover, Finding, merge

__all__ = ["Field", "read_layout"]


def read_layout(text: str) -> tuple[list[Field], list[Finding]]:
    """The fields, and the stretches that they account for. The rest is prose."""
    fields, spans = [], []
    for start, end, own in [*json_text.documents(text), *hl7.segments(text)]:
        fields += own
        spans.append(Finding("", start, end, 1))
    is_data = Cover.of(spans)
    for cell in tables.cells(text):
        if cell.value and not is_data(span := Finding("", cell.start, cell.start + len(cell.value), 1)):
            fields.append(cell)
            spans.append(span)
    return fields, merge(spans)
