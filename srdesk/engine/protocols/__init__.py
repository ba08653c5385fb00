"""Checking, confirming, amending and exchanging protocols."""
