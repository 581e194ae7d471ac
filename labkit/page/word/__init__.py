"""Word documents. Only `saving` is imported with labkit, since python-docx is slow to load."""
