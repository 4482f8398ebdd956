"""What is known of a telling. Verdicts are learnt apart for each situation."""

from enum import IntFlag


class Situation(IntFlag):
    REPLIES = 1
    AUTHORS = 2  # data on the accounts that tell it
    COMPANY = 4  # enough other threads in its event


SITUATIONS = [Situation(number) for number in range(1 << len(Situation))]
