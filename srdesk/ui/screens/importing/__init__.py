"""The Import step."""
