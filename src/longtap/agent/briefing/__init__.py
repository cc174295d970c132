"""What a turn is told: the views of the run so far, and the request that is built from them."""
