"""What the papers did not ask: fair comparisons, controls, cold start and a method of our own."""
