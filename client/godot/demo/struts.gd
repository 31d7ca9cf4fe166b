extends Node3D
## Draws a pair of arms from the hull to each of its sibling wheels.

const SIDE: float = 0.55  # m from the middle to the hull's side.

var _arms: Dictionary[MeshInstance3D, Array] = {}  # Each arm's wheel and its point on the hull.


func _ready() -> void:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = Color(0.3, 0.3, 0.33)
	material.metallic = 0.4
	var tube: CylinderMesh = CylinderMesh.new()
	tube.top_radius = 0.028
	tube.bottom_radius = 0.028
	tube.height = 1.0
	tube.radial_segments = 10
	tube.material = material
	for wheel: Node in get_parent().get_children():
		for along: float in [-0.2, 0.2] if wheel is RodasoloWheel else []:
			var arm: MeshInstance3D = MeshInstance3D.new()
			arm.mesh = tube
			var hub: Vector3 = (wheel as Node3D).position
			_arms[arm] = [wheel, Vector3(SIDE * signf(hub.x), -0.15, 0.58 * hub.z + along)]
			add_child(arm)
	process_physics_priority = 2000  # After the wheels have moved.


func _physics_process(_delta: float) -> void:
	for arm: MeshInstance3D in _arms:
		var wheel: RodasoloWheel = _arms[arm][0]
		var from: Vector3 = (
			wheel.position - wheel.basis.x * signf(wheel.position.x) * wheel.width / 2
		)
		var to: Vector3 = _arms[arm][1]
		var orientation: Basis = Basis(Quaternion(Vector3.UP, from.direction_to(to)))
		arm.basis = orientation * Basis.from_scale(Vector3(1.0, from.distance_to(to), 1.0))
		arm.position = (from + to) / 2.0
