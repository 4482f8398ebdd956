"""The errors that users see. A message is a sentence that names the cause and the remedy."""


class HearsayError(Exception):
    """Something failed that a change of input would not mend."""

    exit_status = 1


class InputError(HearsayError, ValueError):
    """The input, an option or a setting must change."""

    exit_status = 2
