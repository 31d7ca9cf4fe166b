"""The default timeouts suit a solver as slow as a real particle solver. It takes 35 s."""

from slow_solver import check_slow_solver

import rodasolo


def test_a_slow_forward_only_solver_on_a_large_terrain_needs_no_setting(tmp_path):
    with rodasolo.launch() as server:
        check_slow_solver(server, tmp_path, set_up_seconds=30, query_seconds=0.2)
