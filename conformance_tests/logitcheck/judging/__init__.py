"""How far an answer may be from the truth, and how far it is."""
