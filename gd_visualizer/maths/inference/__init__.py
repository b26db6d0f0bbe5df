"""Critical values, likelihood-ratio intervals and refits, from which intervals are built."""
