"""The desk's pages and calls. Pages are made on the server, and work without their script."""
