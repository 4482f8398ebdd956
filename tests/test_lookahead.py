from concurrent.futures import ThreadPoolExecutor

from hearsay.lookahead import map_ahead


def test_outcomes_come_in_order_and_only_a_few_items_are_taken_early():
    items = iter(range(10))
    with ThreadPoolExecutor(2) as pool:
        squares = map_ahead(pool, lambda number: number**2, items, ahead=3)
        assert next(squares) == 0
        assert next(items) == 4
        assert list(squares) == [1, 4, 9, 25, 36, 49, 64, 81]
