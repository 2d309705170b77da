"""Exports a log as a graph or as a site."""
