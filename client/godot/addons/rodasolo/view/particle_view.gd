@tool
extends Node3D
## Draws a soil's particles. The shader reads their positions and speeds from textures, so no script
## loops over them.

const _Frames := preload("../wire/frames.gd")
const _Heightfield := preload("../heightfield.gd")
const _SHADER: Shader = preload("particles.gdshader")
const _TEXTURE_WIDTH: int = 3072  # Texels; a multiple of 3, so that no position spans two rows.
const _CULL_RADIUS: float = 1e4  # m; particles this near their cloud's origin are not culled.

var _material: ShaderMaterial = ShaderMaterial.new()
var _particle_mesh: SphereMesh = SphereMesh.new()
var _clouds: Dictionary[int, Array] = {}  # The MultiMeshInstance3D nodes of each source.


func _init() -> void:
	top_level = true
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_material.shader = _SHADER
	_particle_mesh.radial_segments = 6
	_particle_mesh.rings = 2


## [param top_speed] is the speed of the brightest particles, in m/s.
func set_style(color: Color, top_speed: float) -> void:
	var materials: Array = [_material]
	for node: MultiMeshInstance3D in get_children():
		materials.append(node.material_override)
	for material: ShaderMaterial in materials:
		material.set_shader_parameter(&"color", color)
		material.set_shader_parameter(&"top_speed", top_speed)


## Replaces the particles of one simulation, identified by [param source_id], with these
## ParticleCloud messages.
func show_clouds(clouds: Array, source_id: int) -> void:
	var nodes: Array = _clouds.get_or_add(source_id, [])
	while nodes.size() > clouds.size():
		var node: MultiMeshInstance3D = nodes.pop_back()
		node.multimesh.visible_instance_count = 0
		node.queue_free()  # The scene may be leaving the tree.
	while nodes.size() < clouds.size():
		nodes.append(_add_cloud())
	for i: int in clouds.size():
		_fill(nodes[i], clouds[i])


func count() -> int:
	var particles: int = 0
	for node: MultiMeshInstance3D in get_children():
		particles += node.multimesh.visible_instance_count
	return particles


func _add_cloud() -> MultiMeshInstance3D:
	var node: MultiMeshInstance3D = MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.mesh = _particle_mesh
	node.multimesh.custom_aabb = AABB().grow(_CULL_RADIUS)
	node.material_override = _material.duplicate()
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(node)
	return node


func _fill(node: MultiMeshInstance3D, cloud: Dictionary) -> void:
	var particles: int = floori(cloud.positions.size() / 3.0)
	if node.multimesh.instance_count < particles:
		node.multimesh.visible_instance_count = 0
		node.multimesh.instance_count = nearest_po2(particles)
	node.multimesh.visible_instance_count = particles
	node.position = _Frames.from_wire(cloud.get(&"origin", Vector3.ZERO))
	var material: ShaderMaterial = node.material_override
	material.set_shader_parameter(&"origin", node.position)
	material.set_shader_parameter(&"diameter", cloud.diameter)
	material.set_shader_parameter(&"positions", _texture(cloud.positions, 3 * particles))
	material.set_shader_parameter(&"speeds", _texture(cloud.speeds, particles))


# Missing values are padded with 0.
func _texture(values: PackedFloat32Array, length: int) -> ImageTexture:
	var size: Vector2i = Vector2i(_TEXTURE_WIDTH, 1 + floori(float(length) / _TEXTURE_WIDTH))
	values.resize(size.x * size.y)
	return ImageTexture.create_from_image(_Heightfield.to_float_image(values, size))
