"""How it is minimized: optimizers, the descent, its defaults and its Trace."""
