"""Two ways to order the reading. Neither makes a decision."""
