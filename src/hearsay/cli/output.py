"""Results go to standard output, and everything else to standard error."""

import re
import sys

import msgspec

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(result: object) -> None:
    """One line of JSON."""
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
    sys.stdout.buffer.flush()


def say(message: str) -> None:
    """A message may quote a user's file, so it cannot be allowed to drive the terminal."""
    print(CONTROL_CHARACTERS.sub("\ufffd", message), file=sys.stderr)
