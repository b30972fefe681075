"""The well view, in which the user interprets a well and gives curves of their own."""
