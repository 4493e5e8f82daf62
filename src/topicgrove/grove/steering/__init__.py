"""Guiding a build towards the topics that a user has in mind."""
