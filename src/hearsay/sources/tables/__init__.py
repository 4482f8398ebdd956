"""Which column of posts each of a table's headers holds, and its rows under those names."""
