"""`harness`: faults in the agents' files themselves, which make an agent load the wrong thing without a word."""

CHECK = "harness"
