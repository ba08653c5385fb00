"""Agreement, the pilot and its gate, the recheck, and where a stage stands."""
