"""Quadrature points over the part of a body's surface that is below the ground."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rodasolo._shapes import Geometry, area_vectors
from rodasolo._terrain import Array

_MAX_FACETS = 4096  # Subdivision stops once a shape has this many, which bounds a query's time.
# Barycentric coordinates of three points of equal weight. They integrate a quadratic over a
# triangle exactly, and so give the force and the moment of a pressure that is linear in depth.
_TRIANGLE_RULE = np.full((3, 3), 1 / 6) + np.eye(3) / 2
_CAP_NODES, _CAP_WEIGHTS = np.polynomial.legendre.leggauss(6)
_CAP_ANGLES = np.arange(8) * (math.tau / 8)


class ContactSurface(NamedTuple):
    """Points of a body's surface below the undisturbed ground, in the world frame.

    A stress, summed over the points with `areas` as weights, is its integral over that surface.
    """

    points: Array  # m, as `[point, axis]`.
    normals: Array  # Unit vectors out of the soil, into the body.
    areas: Array  # m² of the body's surface that each point stands for.
    depths: Array  # m below the ground, along its normal.


def no_surface() -> ContactSurface:
    """That of a body which is clear of the ground."""
    return ContactSurface(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0), np.zeros(0))


def facets_of(geometry: Geometry, max_edge: float) -> Array:
    """A shape's triangles, as `[triangle, corner, axis]`, bisected until no edge is too long."""
    mesh = geometry.mesh()
    facets: Array = mesh.vertices[mesh.triangles]
    while len(facets) < _MAX_FACETS:
        edges = np.linalg.norm(np.roll(facets, -1, axis=1) - facets, axis=2)
        if not (long := edges.max(axis=1) > max_edge).any():
            break
        order = (edges[long].argmax(axis=1)[:, None] + np.arange(3)) % 3  # The longest edge first.
        a, b, c = np.take_along_axis(facets[long], order[..., None], axis=1).transpose(1, 0, 2)
        middle = (a + b) / 2
        halves = [np.stack(corners, axis=1) for corners in ((a, middle, c), (middle, b, c))]
        facets = np.concatenate([facets[~long], *halves])
    return facets


def clip_facets(facets: Array, depths: Array) -> ContactSurface:
    """The part of some triangles whose depth, which is given at their corners, is positive."""
    below = depths.max(axis=1) > 0  # False with a NaN, as over a hole.
    facets, depths = facets[below], depths[below]
    outward = area_vectors(facets)
    lengths = np.linalg.norm(outward, axis=1, keepdims=True)
    normals = -outward / np.where(lengths > 0, lengths, 1)

    # Each corner carries its depth as a fourth coordinate, and the deepest comes first.
    order = np.argsort(-depths, axis=1)[..., None]
    corners = np.take_along_axis(np.concatenate([facets, depths[..., None]], axis=2), order, axis=1)
    a, b, c = corners.transpose(1, 0, 2)
    ab, ac = _clip_edge(a, b), _clip_edge(a, c)
    bc = np.where(b[:, 3:] > 0, _clip_edge(b, c), ab)
    pieces = np.concatenate([np.stack([a, ab, bc], axis=1), np.stack([a, bc, ac], axis=1)])
    areas = np.linalg.norm(area_vectors(pieces[..., :3]), axis=1)
    kept = areas > 0
    samples = (_TRIANGLE_RULE @ pieces[kept]).reshape(-1, 4)
    normals = np.concatenate([normals, normals])[kept].repeat(3, axis=0)
    return ContactSurface(samples[:, :3], normals, areas[kept].repeat(3) / 3, samples[:, 3].clip(0))


def spherical_cap(center: Array, radius: float, sinkage: float, axes: Array) -> ContactSurface:
    """A sphere's part. The rows of `axes` are two unit tangents of the ground, and its normal."""
    # The points lie on rings at Gauss's nodes of the polar angle θ, where dA = 2π r² sin θ dθ.
    span = math.acos(max(1 - sinkage / radius, -1))
    polar = (span * (_CAP_NODES + 1) / 2).repeat(len(_CAP_ANGLES))
    around = np.tile(_CAP_ANGLES, len(_CAP_NODES))
    sin, cos = np.sin(polar), np.cos(polar)
    normals = np.stack([sin * np.cos(around), sin * np.sin(around), cos], axis=1) @ axes
    weights = _CAP_WEIGHTS.repeat(len(_CAP_ANGLES)) * span / 2 / len(_CAP_ANGLES)
    areas = math.tau * radius**2 * sin * weights
    return ContactSurface(center - radius * normals, normals, areas, sinkage - radius * (1 - cos))


def _clip_edge(start: Array, end: Array) -> Array:
    """Where an edge from a corner below the ground leaves it, or else the edge's end."""
    deep, shallow = start[:, 3:], end[:, 3:]
    leaves = (shallow < 0) & (deep > 0)
    return np.where(leaves, start + (end - start) * deep / np.where(leaves, deep - shallow, 1), end)
