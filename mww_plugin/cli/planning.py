"""`mww plan`."""

COMMANDS = ()
