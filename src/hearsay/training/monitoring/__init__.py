"""How the champion is doing in use."""
