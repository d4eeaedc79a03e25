"""Distilling what was said into facts."""
