"""One module for each kind of plot. Each has a `draw` that yields `Plot`s."""
