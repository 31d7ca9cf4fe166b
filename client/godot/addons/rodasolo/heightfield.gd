extends RefCounted
## A grid of heights in global coordinates, ordered as in a [HeightMapShape3D]: along +X, then +Z.

const _NO_DATA: float = -1e9  # Marks a hole in a scenario. Godot uses NaN.
const _PLANE_NODES: int = 33
const _PLANE_CELL: float = 64.0  # m; an infinite plane is drawn for 1 km in each direction.

var heights: PackedFloat32Array
var nodes: Vector2i
var corner: Vector3  # The first node, at height 0.
var scale: Vector3  # m; the cell size along X, the height scale, and the cell size along Z.


func _init(
	values: PackedFloat32Array, count: Vector2i, first: Vector3, cell_scale: Vector3
) -> void:
	heights = values
	nodes = count
	corner = first
	scale = cell_scale


static func from_shape(shape: HeightMapShape3D, pose: Transform3D) -> RefCounted:
	var count: Vector2i = Vector2i(shape.map_width, shape.map_depth)
	var first: Vector3 = pose * (Vector3(1 - count.x, 0.0, 1 - count.y) / 2.0)
	return new(shape.map_data, count, first, pose.basis.get_scale())


## Builds it from a Surface message and the heights that follow that message.
static func from_surface(surface: Dictionary, wire_heights: PackedFloat64Array) -> RefCounted:
	if surface.has(&"grid"):
		var grid: Dictionary = surface.grid
		var count: Vector2i = Vector2i(grid.columns, grid.rows)
		var first: Vector2 = first_node(grid)
		return new(
			flipped(PackedFloat32Array(Array(wire_heights)), count).get_data().to_float32_array(),
			count,
			Vector3(first.x, 0.0, first.y),
			Vector3(grid.cell.x, 1.0, grid.cell.y)
		)
	var normal: Vector3 = surface.plane.get(&"normal", Vector3.BACK)
	var plane: Plane = Plane(normal, surface.plane.get(&"point", Vector3.ZERO) as Vector3)
	var half: float = _PLANE_CELL * (_PLANE_NODES - 1) / 2.0
	var plane_heights: PackedFloat32Array = []
	for row: int in _PLANE_NODES:
		for column: int in _PLANE_NODES:
			var point: Vector3 = Vector3(column * _PLANE_CELL - half, half - row * _PLANE_CELL, 0.0)
			plane_heights.append(-plane.distance_to(point) / normal.z)
	var cell: Vector3 = Vector3(_PLANE_CELL, 1.0, _PLANE_CELL)
	return new(plane_heights, Vector2i.ONE * _PLANE_NODES, Vector3(-half, 0.0, -half), cell)


## Returns the X and Z of the Grid message's node that comes first in Godot's order.
static func first_node(grid: Dictionary) -> Vector2:
	var south_west: Vector2 = grid.get(&"corner", Vector2.ZERO)
	return Vector2(south_west.x, -south_west.y - (grid.rows - 1) * grid.cell.y)


## Returns the values with their rows reversed, because the server's rows run north, along -Z.
static func flipped(values: PackedFloat32Array, count: Vector2i) -> Image:
	var image: Image = to_float_image(values, count)
	image.flip_y()
	return image


static func to_float_image(values: PackedFloat32Array, count: Vector2i) -> Image:
	return Image.create_from_data(count.x, count.y, false, Image.FORMAT_RF, values.to_byte_array())


func to_image() -> Image:
	return to_float_image(heights, nodes)


## Returns the Heightfield message.
func to_message() -> Dictionary:
	var north_up: Array = Array(flipped(heights, nodes).get_data().to_float32_array())
	var hole: int = north_up.find(NAN)  # Unlike ==, this finds a NaN.
	while hole >= 0:
		north_up[hole] = _NO_DATA
		hole = north_up.find(NAN, hole)
	return {
		"heights": PackedFloat64Array(north_up),
		"nodata": _NO_DATA,
		"columns": nodes.x,
		"cell": Vector2(scale.x, scale.z),
		"scale": scale.y,
		"corner": Vector3(corner.x, -corner.z - (nodes.y - 1) * scale.z, corner.y),
		"fill_holes": 0,
	}


## Returns the global Y of the lowest node and of the highest.
func height_range() -> Vector2:
	# It finds the minimum and maximum in native code.
	var shape: HeightMapShape3D = HeightMapShape3D.new()
	shape.map_width = nodes.x
	shape.map_depth = nodes.y
	shape.map_data = heights
	var data_range: Vector2 = Vector2(shape.get_min_height(), shape.get_max_height())
	return data_range * scale.y + Vector2.ONE * corner.y


## Returns the global Y at a global X and Z, or NAN outside the grid. It interpolates linearly on
## the same two triangles in each cell as the collider and the server.
func height_at(x: float, z: float) -> float:
	var u: float = (x - corner.x) / scale.x
	var v: float = (z - corner.z) / scale.z
	if not (u >= 0.0 and v >= 0.0 and u <= nodes.x - 1 and v <= nodes.y - 1):
		return NAN
	var column: int = mini(int(u), nodes.x - 2)
	var row: int = mini(int(v), nodes.y - 2)
	u -= column
	v -= row
	var i: int = row * nodes.x + column
	var east: float = heights[i + 1]
	var south: float = heights[i + nodes.x]
	if u + v <= 1.0:
		return corner.y + scale.y * (u * east + v * south + (1.0 - u - v) * heights[i])
	var south_east: float = heights[i + nodes.x + 1]
	return corner.y + scale.y * ((1.0 - v) * east + (1.0 - u) * south + (u + v - 1.0) * south_east)
