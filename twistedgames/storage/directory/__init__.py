"""A cluster's directory on PostgreSQL."""
