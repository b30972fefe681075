"""The workbench. `picks` is what the user chose, `session` keeps the answers in step, and the rest shows them."""
