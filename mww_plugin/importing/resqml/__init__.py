"""Reading RESQML 2.0.1 packages."""
