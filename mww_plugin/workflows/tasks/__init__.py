"""Running one function on many items: in this process, on this machine's cores, or on a Dask cluster."""
