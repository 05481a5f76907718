"""A module of experiments for each chapter. Each pools ``splits`` random splits."""
