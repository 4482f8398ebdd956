"""The servers around the flows: Prefect's, MLflow's, and the one that carries out deployments."""
