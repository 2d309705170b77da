"""The grammars of the body's parts, shared by the reader and the writer."""
