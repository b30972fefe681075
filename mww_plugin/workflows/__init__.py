"""The jobs that users run: the only place that joins the parts."""
