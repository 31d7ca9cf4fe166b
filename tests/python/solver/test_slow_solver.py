"""A slow solver, with short times. tests/soak runs it against the default timeouts."""

from slow_solver import check_slow_solver


def test_a_set_up_may_take_longer_than_the_query_timeout(server, tmp_path):
    check_slow_solver(server, tmp_path, set_up_seconds=3.5, query_seconds=0.02, timeout=3)
