"""The tabs of the views dock, and their parts."""
