"""The base class of a soil that needs more than a function of one wheel."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from rodasolo import v1
from rodasolo._patches import Particles, Patch
from rodasolo._solver.collider import Collider
from rodasolo._solver.wheel import Contact, Wheel
from rodasolo._terrain import Heightfield, Plane

# Nothing, a force in world axes, a contact, or several contacts.
Answer = Iterable[float] | Contact | v1.ContactResult | Iterable[Contact | v1.ContactResult] | None
SoilFunction = Callable[[Wheel], Answer]
BodyFunction = Callable[[Collider], Answer]
Memory = Literal["stateless", "rollback", "forward_only"]


class Soil:
    """One simulation's soil. Override `contact` or `contacts`, and whatever else you need.

    To bear bellies, blades, belts and loose rocks too, add `body_contact`, or override
    `contacts_with_bodies` in place of `contacts`. Otherwise such bodies meet rigid ground.

    Give the class to `SoilSolver`. It makes an instance for each set-up, and calls it from one
    thread at a time; those of different simulations run side by side. No query is asked twice, or
    out of order. The attributes are read once `set_up` has returned.

    Attributes:
        memory: What it remembers. None: "rollback" if it has `commit` or `commit_bodies`, and else
            "forward_only".
        max_dt: The longest step that it takes, in seconds; longer ones are split.
        owns_geometry: It finds the ground by itself, and the server's probes are off.
        holds_suspension: It is a raycast vehicle's whole law, and is applied with no guard.
        ignores_grousers: It treats every wheel as a smooth cylinder, so the reported slip is
            measured at the rim.
        partial_queries: It accepts a query that has the wheels of only some rovers, so that each
            rover can take its own substeps. None: true, unless it has `contacts` or
            `contacts_with_bodies`.
        takes_bodies: It answers for bodies too. None: true if it has a method that does.
        flattens_tyres: It lets a wheel with a `radial_stiffness` flatten.
    """

    memory: Memory | None = None
    max_dt: float | None = None
    owns_geometry: bool = False
    holds_suspension: bool = False
    ignores_grousers: bool = False
    partial_queries: bool | None = None
    takes_bodies: bool | None = None
    flattens_tyres: bool = False

    def set_up(self, setup: v1.SoilSetup, terrain: Heightfield | Plane | None) -> None:
        """Starts on undisturbed soil. `terrain` is None if the caller has none.

        `Geometry(setup.bodies[i].geometry)` and `Mesh.of(setup.meshes[i])` give shapes as arrays.
        """

    def contact(self, wheel: Wheel) -> Answer:
        """What the ground does to one wheel, which may be in the air, over the coming step."""
        raise NotImplementedError

    def contacts(self, wheels: Sequence[Wheel]) -> Iterable[Answer]:
        """One answer for each wheel, in their order, for a soil that solves them all at once.

        It may get the wheels of only some rovers if it is stateless or has `partial_queries`.
        """
        return [self.contact(wheel) for wheel in wheels]

    def body_contact(self, body: Collider) -> Answer:
        """What the ground does to one body, which may be in the air, over the coming step."""
        raise NotImplementedError

    def contacts_with_bodies(
        self, wheels: Sequence[Wheel], bodies: Sequence[Collider]
    ) -> tuple[Iterable[Answer], Iterable[Answer]]:
        """The wheels' answers and the bodies' answers, for a soil that solves them all at once.

        A body that is missing is clear of the soil, or at rest where it was last seen.
        """
        return self.contacts(wheels), [self.body_contact(body) for body in bodies]

    def commit(self, wheels: Sequence[Wheel]) -> None:
        """Applies the effects of the last query, which had these wheels, to the soil's state.

        A soil that changes its state only here can be asked for further attempts at a step, and
        survives a query that fails. It is called just before the next step's first query.
        """

    def commit_bodies(self, bodies: Sequence[Collider]) -> None:
        """As `commit`, which it follows, for the last query's bodies."""

    def save(self) -> bytes:
        """Serializes the soil's state for a snapshot. The library saves any uncommitted query."""
        raise NotImplementedError

    def restore(self, saved: bytes) -> None:
        """Replaces the soil's state with what `save` returned, perhaps in another process."""
        raise NotImplementedError

    def deformation(self) -> Iterable[Patch | Particles]:
        """Returns all ruts, berms and particles, for display. Only changed patches are sent."""
        raise NotImplementedError

    def tear_down(self) -> None:
        """Called when its simulation ends or is reset, or the solver closes."""
