"""Works out what a command line would do, without running any of it."""
