"""`command_runs`: is each command declared, in the folder where it would run?"""
