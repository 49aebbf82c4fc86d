"""Slow runs on other installations. Each has its own target in the Makefile."""
