extends Node3D
## An arrow beside each wheel, for the ground's force on it.

const LENGTH: float = 0.8  # m, for a force equal to the mean wheel load.
const COLOR: Color = Color(0.2, 0.85, 1.0)

var session: RodasoloSession

var _mesh: ArrayMesh
var _mean_load: float = 1.0  # N, smoothed.


func _ready() -> void:
	var tool: SurfaceTool = SurfaceTool.new()
	# The shaft and the head, as (bottom radius, top radius, start, end).
	for part: Vector4 in [Vector4(0.014, 0.014, 0.0, 0.85), Vector4(0.045, 0.0, 0.85, 1.0)]:
		var cone: CylinderMesh = CylinderMesh.new()
		cone.bottom_radius = part.x
		cone.top_radius = part.y
		cone.height = part.w - part.z
		cone.radial_segments = 10
		tool.append_from(cone, 0, Transform3D(Basis.IDENTITY, Vector3.UP * (part.z + part.w) / 2))
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = COLOR
	_mesh = tool.commit()
	_mesh.surface_set_material(0, material)


func _process(delta: float) -> void:
	var wheels: Array[RodasoloWheel] = session.get_wheels()
	while get_child_count() < wheels.size():
		var arrow: MeshInstance3D = MeshInstance3D.new()
		arrow.mesh = _mesh
		arrow.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		add_child(arrow)
	var mean: float = 0.0
	for wheel: RodasoloWheel in wheels:
		mean += wheel.normal_force / wheels.size()
	_mean_load = maxf(mean, lerpf(_mean_load, mean, minf(1.0, delta)))
	for i: int in get_child_count():
		var arrow: MeshInstance3D = get_child(i)
		arrow.visible = i < wheels.size() and wheels[i].force.length() > 0.01 * _mean_load
		if arrow.visible:
			arrow.transform = _pose(wheels[i])


func _pose(wheel: RodasoloWheel) -> Transform3D:
	var hub: Transform3D = wheel.get_global_transform_interpolated()
	var outward: Vector3 = hub.basis.x * signf(wheel.position.x) * (wheel.width / 2.0 + 0.06)
	var orientation: Basis = Basis(Quaternion(Vector3.UP, wheel.force.normalized()))
	var length: float = LENGTH * wheel.force.length() / _mean_load
	return Transform3D(
		orientation * Basis.from_scale(Vector3(1.0, length, 1.0)),
		hub.origin + outward + Vector3.DOWN * (wheel.radius - wheel.sinkage)
	)
