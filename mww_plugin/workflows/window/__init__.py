"""`predict` and `analyse`: one well's window."""
