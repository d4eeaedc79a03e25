"""Finds the labelled values of a text that is laid out as data."""

from adk_memory.privacy.detect.layouts import json_text, segments, tables, tagged
from adk_memory.privacy.detect.layouts.field import Field
from adk_memory.privacy.findings import Cover, Finding, merge

__all__ = ["Field", "read_layout"]


def read_layout(text: str) -> tuple[list[Field], list[Finding]]:
    """The fields, and the stretches that they account for. The rest is prose."""
    fields, spans = [], []
    for start, end, own in [*json_text.documents(text), *segments.segments(text)]:
        fields += own
        spans.append(Finding("", start, end, 1))
    is_data = Cover.of(spans)
    for cell in [*tables.cells(text), *tagged.elements(text), *tagged.dicom_values(text), *tagged.card_values(text)]:
        if cell.value and not is_data(span := Finding("", cell.start, cell.start + len(cell.value), 1)):
            fields.append(cell)
            spans.append(span)
    # These stay prose too, since a URL around one goes whole.
    encoded = (each for each in tagged.percent_encoded(text) if not is_data(Finding("", each.start, each.start + 1, 1)))
    return [*fields, *encoded], merge(spans)
