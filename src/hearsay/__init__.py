"""hearsay finds the moments that matter in a stream of posts, and says which rumours to check first."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# hearsay handles other people's posts, so its libraries report nothing unless the user says otherwise.
# They read these when they are first imported.
for _name, _value in {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DVC_NO_ANALYTICS": "1",
    "GX_ANALYTICS_ENABLED": "false",
    "BENTOML_DO_NOT_TRACK": "true",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}.items():
    os.environ.setdefault(_name, _value)

if TYPE_CHECKING:
    from hearsay.api import analyse, lookup, moments, read, verify
    from hearsay.errors import HearsayError, InputError

__all__ = ["HearsayError", "InputError", "analyse", "lookup", "moments", "read", "verify"]


def __getattr__(name: str) -> Any:
    """Load the library on first use, so that `hearsay --help` does not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module 'hearsay' has no attribute {name!r}")
    return getattr(import_module("hearsay.errors" if name.endswith("Error") else "hearsay.api"), name)
