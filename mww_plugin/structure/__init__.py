"""The depth of each top across a block: kriging, prognosis, seismic surfaces and contours."""
