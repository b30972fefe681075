"""Reading OSDU records and their sample files."""
