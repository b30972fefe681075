"""`mww export`."""

COMMANDS = ()
