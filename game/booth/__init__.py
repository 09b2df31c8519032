"""What the booth's operator deals with: its file, records, logs and screen. Nothing here imports pygame."""
