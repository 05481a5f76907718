"""Recommendation methods: each gives a weight to other users and a factor to items."""
