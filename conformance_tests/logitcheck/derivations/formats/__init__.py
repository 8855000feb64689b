"""One module for each format, each with `render(document)`."""
