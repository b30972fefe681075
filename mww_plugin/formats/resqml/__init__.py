"""Opening a RESQML package, for the import and for the check of an export."""
