"""Jobs that span the other packages: init, doctor, explain."""
