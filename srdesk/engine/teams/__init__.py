"""Screening with others: who sits where, packets, and votes from other tools."""
