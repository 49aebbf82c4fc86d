"""The SQL behind each of `SqlStore`'s calls. All of it runs on the store's thread."""
