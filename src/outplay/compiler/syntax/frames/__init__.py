"""One function while it is translated: its variables, and what does not compile in it."""
