"""The suite as files: requests with their right answers, and replies that were made elsewhere."""
