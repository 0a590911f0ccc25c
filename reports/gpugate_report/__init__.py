"""Draws a verdict or a history as one HTML page and its plots. It judges nothing."""
