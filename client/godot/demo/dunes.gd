extends CollisionShape3D
## Fills its HeightMapShape3D with dunes, which rise toward the edges.

const NODES: int = 257

## The radius of the level area around the origin, in m.
@export var flat_radius: float = 2.0


func _ready() -> void:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.seed = 4
	noise.frequency = 0.028
	noise.fractal_octaves = 3
	noise.fractal_gain = 0.35
	var heights: PackedFloat32Array = []
	for row: int in NODES:
		for column: int in NODES:
			var point: Vector2 = (Vector2(column, row) - Vector2.ONE * (NODES - 1) / 2.0) * scale.x
			var distance: float = point.length() - flat_radius
			var edge_weight: float = smoothstep(15.0, 62.0, distance)
			var height: float = (
				noise.get_noise_2dv(point) * (1.3 + 4.0 * edge_weight) + 4.0 * edge_weight
			)
			heights.append(height * smoothstep(0.0, 10.0, distance) / scale.y)
	var map: HeightMapShape3D = HeightMapShape3D.new()
	map.map_width = NODES
	map.map_depth = NODES
	map.map_data = heights
	shape = map
