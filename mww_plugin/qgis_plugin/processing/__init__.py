"""The Processing provider `mww`. Its algorithms only translate parameters into requests to the worker."""
