"""How a record was written, stored apart from the text of its fields."""
