"""Vertex AI Memory Bank."""
