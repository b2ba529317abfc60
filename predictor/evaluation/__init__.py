"""Measuring a predictor on a text."""
