"""The grammars of metadata keys and values, shared by the reader and the writer."""
