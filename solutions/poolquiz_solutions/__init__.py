"""The mathematics of pooling: exact solver, worked steps, named mistakes and verifier."""
