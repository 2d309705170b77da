"""Markdown to fields, in stages. Each step marks where its nodes start, so together they cover the source."""
