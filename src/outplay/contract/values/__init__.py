"""Any Python data: its attributes and parts, its copies, and its contents as bytes."""
