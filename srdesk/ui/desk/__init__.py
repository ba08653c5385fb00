"""The desk at which a person decides one record after another."""
