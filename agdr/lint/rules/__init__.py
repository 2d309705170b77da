"""The rules of `validate`, grouped by what they check."""
