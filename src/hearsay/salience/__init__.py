"""The model that tells reports from chatter. Summaries and the verifier both use it."""
