"""Three processes: this client steps a server, whose soil is answered by sand.py.

On a terminal, the rover then drives on in the viewer, until Ctrl-C.

usage: python demo.py [PLOT.png]
"""

import contextlib
import sys
import time
from pathlib import Path

import rodasolo
from rodasolo import v1
from rodasolo.plot import plot_run

HERE = Path(__file__).parent


def report(states: list[v1.SimulationState], seconds: float) -> None:
    """Prints what happened."""
    last = states[-1]
    rover = last.rovers[0]
    wheels = [wheel for state in states for wheel in state.rovers[0].wheels]
    slips = sorted(abs(wheel.slip) for wheel in wheels)
    events = [
        f"{v1.EventKind.Name(event.kind).removeprefix('EVENT_KIND_').lower()} at step {event.step}"
        for event in (tally.first for tally in rover.event_tallies)
    ]
    print(f"""
{rover.name} drove {rover.distance:.1f} m in {last.time:.0f} s
  slip     median {slips[len(slips) // 2]:.0%}, at most {slips[-1]:.0%}
  sinkage  at most {1000 * max(wheel.sinkage for wheel in wheels):.0f} mm
  load     at most {max(wheel.load for wheel in wheels):.0f} N on a wheel
  events   {", ".join(events) or "none"}
  speed    {last.step} steps in {seconds:.1f} s: {last.time / seconds:.0f}× real time
""")


def viewer_of(server: rodasolo.Server) -> str:
    """Returns the line of the server's log that has the viewer's address."""
    return next(line for line in server.process.log.splitlines() if line.startswith("viewer at"))


def drive_live(simulation: rodasolo.Simulation) -> None:
    """Restarts the run in real time, on the built-in sand, which keeps ruts."""
    simulation.set_soil({"bekker": {"preset": "dry_sand"}})
    simulation.reset()
    simulation.pace()
    with contextlib.suppress(KeyboardInterrupt):
        print("The rover is driving there; choose Take control to steer it. Ctrl-C ends the demo.")
        while True:
            time.sleep(60)


def main(plot: str = "demo.png") -> None:
    """Drives craters.yaml on the Python soil, and saves the plot."""
    with (
        rodasolo.launch("--http", "127.0.0.1:0") as server,
        rodasolo.Process([sys.executable, HERE / "sand.py", "127.0.0.1:0"]) as solver,
        server.create(HERE / "craters.yaml", name="Craters on Mars") as simulation,
    ):
        print(f"server at {server.address}; examples/python/sand.py at {solver.address}")
        simulation.set_soil({"remote": {"address": solver.address}})
        start = time.perf_counter()
        states = list(simulation.run(every=6))
        states = [state for state in states if state.time >= 4]  # Once it is under way.
        report(states, time.perf_counter() - start)
        title = "A rocker-bogie on cratered sand, its soil answered over gRPC by 30 lines of Python"
        plot_run(states, simulation.terrain(), title=title).savefig(plot, dpi=130)
        print(f"saved {plot}\n{viewer_of(server)}")
        if sys.stdout.isatty():
            drive_live(simulation)
        else:
            print("There is no terminal to press Ctrl-C in, so it closes now.")


if __name__ == "__main__":
    main(*sys.argv[1:])
