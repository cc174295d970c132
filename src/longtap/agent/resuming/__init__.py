"""Going on after a stop or a failed item, without doing anything twice."""
