"""The networks of Kochkina et al., and the search for their sizes."""

from typing import Annotated, Literal

from msgspec import Meta

from hearsay.params.section import Count, Positive, Section

Fraction = Annotated[float, Meta(ge=0, lt=1)]


class Sizes(Section):
    lstm_layers: Count
    lstm_units: Count
    dense_layers: Count
    dense_units: Count
    l2: Annotated[float, Meta(ge=0)]


class Paper(Section):
    sizes: Sizes
    private_lstm: bool
    dense_activation: Literal["linear", "relu"]
    dropout: Fraction
    weighted_losses: bool
    l2_on: Literal["weights", "outputs"]
    learning_rate: Positive
    batch_threads: Count
    min_batches: Count
    batch_branches: Count | None
    epochs: Count
    patience: Count
    stopping_share: Fraction
    word2vec: str | None


class Reproduction(Section):
    seeds: Count
    rumoureval_sizes: Sizes
    trials: Count
    trial_epochs: Count
    trials_at_once: Count
