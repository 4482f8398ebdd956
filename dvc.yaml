# One stage, because the order of the steps is written once, in flows/train.py.
# DVC deletes a stage's outputs before it runs, so models/ is not one: only a promotion changes it.
stages:
  train:
    cmd: hearsay train --metrics metrics.json
    deps:
      - data
      - flows
      - src/hearsay
    params:
      - experiment
      - validation
      - verifier
      - paper
    metrics:
      - metrics.json:
          cache: false
