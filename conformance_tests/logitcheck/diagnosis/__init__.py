"""After a failure: shrink the case, name the mistake, and report each cause once."""
