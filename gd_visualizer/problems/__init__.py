"""Each kind of problem, the specs that extend them, and validation."""
