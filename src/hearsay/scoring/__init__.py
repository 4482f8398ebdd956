"""Stories, scores and verdicts from a trained model. Nothing here needs TensorFlow."""
