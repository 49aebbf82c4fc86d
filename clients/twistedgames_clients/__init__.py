"""The pygame client: it draws views and sends actions."""
