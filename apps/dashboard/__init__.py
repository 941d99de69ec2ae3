"""What people see: the filter, the API, the page, signals and the review queue."""
