"""A small synthetic review to try srdesk on."""
