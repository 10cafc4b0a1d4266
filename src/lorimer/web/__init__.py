"""The local web app: parse a request, call the function that the command line calls, present."""
