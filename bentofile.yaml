service: hearsay.service.bento:service
include:
  - /src/hearsay/
  - /models/
  - /evidence/
  - /params.yaml
exclude:
  - __pycache__/
  - /src/hearsay/params.yaml  # a link to the file above
  - /src/hearsay/sample/
  - /src/hearsay/training/
  - /src/hearsay/papers/kochkina/
  - /src/hearsay/papers/tables/
  - /src/hearsay/evaluation/
  - /src/hearsay/cli/
  - /models/held-out.csv
python:
  requirements_txt: requirements/serve.txt
  is_src_layout: true
  lock_packages: false
envs:
  - name: BENTOML_DO_NOT_TRACK
    value: "true"
