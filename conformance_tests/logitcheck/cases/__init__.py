"""Drawing cases: Hypothesis draws shapes, and a seeded sampler fills them with numbers."""
