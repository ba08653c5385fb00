"""Full text: finding each record's PDFs, anchoring quotes in them, and where the stage stands."""
