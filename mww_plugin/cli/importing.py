"""`mww import`."""

COMMANDS = ()
