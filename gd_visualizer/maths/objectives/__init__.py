"""What is minimized: losses, penalties, distributions and reference solvers."""
