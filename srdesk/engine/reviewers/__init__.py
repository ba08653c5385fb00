"""What a model is asked, the ways to reach one, and the checks on its answers."""
