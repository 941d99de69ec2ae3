"""The REST API: thin views over the filter, the figures and the listing."""
