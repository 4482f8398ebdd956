"""The default model, and the study behind its card."""
