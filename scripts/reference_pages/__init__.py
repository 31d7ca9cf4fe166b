"""The parts of reference.py: the schema, and the Markdown for keys and for the protocol."""
