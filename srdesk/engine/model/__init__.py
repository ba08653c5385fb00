"""Frozen values and pure rules. Nothing here touches a disk or a network."""
