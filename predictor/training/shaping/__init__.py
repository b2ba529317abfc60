"""Mixing and pruning."""
