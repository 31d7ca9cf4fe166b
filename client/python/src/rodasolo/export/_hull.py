"""The faces of a convex hull, of which a recording keeps only the vertices."""

import numpy as np
from numpy.typing import NDArray

from rodasolo._shapes import area_vectors
from rodasolo._terrain import Array

_TOLERANCE = 1e-9  # Of the points' extent; a point this near a face lies in it.


def hull_triangles(points: Array) -> NDArray[np.intp]:
    """Indices of the hull's triangles, anticlockwise from outside. Flat points have none.

    It starts from a tetrahedron. Each point then replaces the faces that it sees by a cone from
    itself to their outline.
    """
    none = np.zeros((0, 3), np.intp)
    if len(points) < 4:
        return none
    points = points - points.mean(axis=0)
    distances = np.linalg.norm(points, axis=1)
    tolerance = _TOLERANCE * distances.max()

    # Each corner of the tetrahedron is the furthest from the span of the earlier ones.
    corners = [int(distances.argmax())]
    rest = points - points[corners[0]]
    for _ in range(3):
        lengths = np.linalg.norm(rest, axis=1)
        if not lengths.max() > tolerance:
            return none
        corners.append(int(lengths.argmax()))
        direction = rest[corners[-1]] / lengths.max()
        rest -= np.outer(rest @ direction, direction)
    faces: NDArray[np.intp] = np.take(corners, [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])
    if np.linalg.det(points[corners[1:]] - points[corners[0]]) < 0:
        faces = faces[:, ::-1]

    for index in np.argsort(-distances).tolist():
        normals = area_vectors(points[faces])
        heights = ((points[index] - points[faces[:, 0]]) * normals).sum(axis=1)
        seen = heights > tolerance * np.linalg.norm(normals, axis=1)
        edges = {(face[i - 1], face[i]) for face in faces[seen].tolist() for i in range(3)}
        if cone := [(a, b, index) for a, b in sorted(edges) if (b, a) not in edges]:
            faces = np.vstack([faces[~seen], cone])
    return faces
