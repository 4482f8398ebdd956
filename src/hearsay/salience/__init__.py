"""The model that tells reports from chatter. The summaries and the default detector use it."""
