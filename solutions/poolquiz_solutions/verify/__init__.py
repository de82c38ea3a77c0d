"""Second derivations of every answer. Nothing here may import the solver or the steps."""
