"""JSON without Python: its text and tokens, and the forms that join them to a position."""
