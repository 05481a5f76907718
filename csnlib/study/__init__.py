"""The book's experiments, their record, and how they are shown."""
