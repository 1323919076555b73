"""Measurements. Each script prints a table that the docs show."""
