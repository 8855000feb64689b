"""The specification as data: chapters, requirements, worked examples and JSON Schemas."""
