"""What the columns and the header of a table of well data mean."""
