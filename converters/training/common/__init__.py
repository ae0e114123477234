"""Helpers of the formats for training."""
