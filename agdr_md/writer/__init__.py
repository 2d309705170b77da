"""Fields to Markdown. A new record is an edit of a document that has no nodes."""
