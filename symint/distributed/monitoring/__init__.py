"""What symint measures, and the dashboards that show it."""
