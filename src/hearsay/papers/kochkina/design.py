"""A network's layers and losses, from the settings."""

from typing import NamedTuple

from hearsay.params.paper import Paper, Sizes

MTL3_WEIGHTS = {"veracity": 0.4, "stance": 0.3, "detection": 0.3}


class Design(NamedTuple):
    """All that a traced function depends on."""

    width: int  # of a post's vector
    heads: tuple[str, ...]
    sizes: Sizes
    private: tuple[str, ...]  # the heads with an LSTM layer of their own
    dense_activation: str
    dropout: float
    loss_weights: tuple[float, ...]  # beside `heads`
    l2_on: str
    small_batches: bool

    @property
    def state_width(self) -> int:
        return 2 * (self.sizes.lstm_layers + len(self.private)) * self.sizes.lstm_units


def design_of(paper: Paper, width: int, heads: tuple[str, ...]) -> Design:
    private = tuple(head for head in heads if paper.private_lstm and head != "stance")
    shares = (MTL3_WEIGHTS[head] if len(heads) == len(MTL3_WEIGHTS) else 1 / len(heads) for head in heads)
    weights = tuple(share if paper.weighted_losses else 1.0 for share in shares)
    small = paper.batch_branches is not None
    return Design(
        width, heads, paper.sizes, private, paper.dense_activation, paper.dropout, weights, paper.l2_on, small
    )
