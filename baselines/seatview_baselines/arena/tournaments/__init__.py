"""Duplicate round robins: their play, ratings, saved work and reports."""
