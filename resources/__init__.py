"""Prompts, prices, templates and the demo. Installed as `srdesk.resources`."""
