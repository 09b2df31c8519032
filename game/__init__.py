"""The engine, and everything that people see."""
