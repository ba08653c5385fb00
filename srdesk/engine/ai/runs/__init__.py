"""Plan, estimate, approve and execute: one runner for every kind of job."""
