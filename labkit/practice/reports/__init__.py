"""`check_report`: read the statistics in a write-up, pair them with a result's, and say what differs."""
