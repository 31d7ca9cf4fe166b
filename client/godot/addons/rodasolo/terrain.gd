@tool
class_name RodasoloTerrain
extends StaticBody3D
## The ground that is soil. It draws itself, with the ruts that wheels leave.
##
## Give it a [CollisionShape3D] with a [HeightMapShape3D], which may be moved and scaled but not
## rotated. The heights are sent to the server. Wheels sink through the collider, and everything
## else collides with it as usual. With a [RodasoloSimulation] that has its own scenario, it needs
## no shape and draws the server's terrain.

const _GROUP: StringName = &"rodasolo_terrain"
const _Heightfield := preload("heightfield.gd")
const _View := preload("view/terrain_view.gd")
const _Particles := preload("view/particle_view.gd")

## The soil's colour. Ruts are darker.
@export_color_no_alpha var color: Color = Color(0.56, 0.44, 0.33):
	set(value):
		color = value
		_update_materials()
## A repeating texture that multiplies the colour. If empty, a procedural sand is used.
@export var texture: Texture2D:
	set(value):
		texture = value
		_update_materials()
## The size of one tile of the texture.
@export_range(0.1, 100.0, 0.1, "or_greater", "suffix:m") var texture_size: float = 2.0:
	set(value):
		texture_size = value
		_update_materials()
## Whether ruts are fetched and drawn. The soil keeps them either way.
@export var show_ruts: bool = true
## Whether the particles of a particle soil are drawn.
@export var show_particles: bool = true:
	set(value):
		show_particles = value
		_particles.visible = value
## Particles are yellow at this speed, red at a tenth of it, and the soil's colour at a hundredth.
@export_range(0.01, 5.0, 0.01, "or_greater", "suffix:m/s") var particle_speed: float = 1.0:
	set(value):
		particle_speed = value
		_update_materials()

var _view: _View = _View.new()
var _particles: _Particles = _Particles.new()
var _field: _Heightfield
var _from_server: bool = false
var _shape: HeightMapShape3D
var _shape_transform: Transform3D
var _stale: bool = false


func _init() -> void:
	add_child(_view, false, INTERNAL_MODE_FRONT)
	add_child(_particles, false, INTERNAL_MODE_FRONT)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(_GROUP)
		NOTIFICATION_READY:
			set_process(true)
			_update_materials()
			_sync_with_shape()
		NOTIFICATION_PROCESS:
			_sync_with_shape()


func _get_configuration_warnings() -> PackedStringArray:
	return _find_problems(not get_shape_owners().is_empty())


## Returns the global Y of the undisturbed ground at a global X and Z, or NAN where there is none.
func height_at(x: float, z: float) -> float:
	_sync_with_shape()
	return _field.height_at(x, z) if _field != null else NAN


## Returns the depth in metres of the drawn rut at a global X and Z. It is negative on a berm.
func rut_depth_at(x: float, z: float) -> float:
	return -_view.offset_at(Vector2(x, z))


## Returns the number of particles last received from the server.
func particle_count() -> int:
	return _particles.count()


## Erases the drawn ruts. The simulated soil is not changed.
func clear_ruts() -> void:
	_view.clear_ruts()


func _node_count() -> int:
	_sync_with_shape()
	return _field.heights.size() if _field != null else 0


func _find_problems(needs_shape: bool) -> PackedStringArray:
	var collider: CollisionShape3D = _find_collider()
	if collider == null:
		var problem: String = "Give %s a CollisionShape3D with a HeightMapShape3D." % name
		return [problem] if needs_shape else []
	if not collider.global_basis.orthonormalized().is_equal_approx(Basis.IDENTITY):
		return ["%s's heightfield is rotated or mirrored; only move and scale it." % name]
	return []


# Returns the Terrain message.
func _to_message() -> Dictionary:
	_stale = _stale or _from_server
	_from_server = false
	_sync_with_shape()
	return {"heightfield": _field.to_message()} if _field != null else {}


func _show_surface(surface: Dictionary, heights: PackedFloat64Array) -> void:
	_from_server = true
	_field = _Heightfield.from_surface(surface, heights) if not surface.is_empty() else null
	_view.show_field(_field)


func _find_collider() -> CollisionShape3D:
	for child: Node in get_children():
		if child is CollisionShape3D and child.shape is HeightMapShape3D:
			return child
	return null


func _sync_with_shape() -> void:
	if _from_server or not is_inside_tree():
		return
	var collider: CollisionShape3D = _find_collider()
	var shape: HeightMapShape3D = collider.shape if collider != null else null
	var pose: Transform3D = collider.global_transform if collider != null else Transform3D()
	if shape == _shape and pose == _shape_transform and not _stale:
		return
	if _shape != null:
		_shape.changed.disconnect(_on_shape_changed)
	if shape != null:
		shape.changed.connect(_on_shape_changed)
	_shape = shape
	_shape_transform = pose
	_stale = false
	_field = _Heightfield.from_shape(shape, pose) if shape != null else null
	_view.show_field(_field)
	update_configuration_warnings()


func _on_shape_changed() -> void:
	_stale = true


func _update_materials() -> void:
	_particles.set_style(color, particle_speed)
	_view.set_uniform(&"color", color)
	_view.set_uniform(&"pattern", texture)
	_view.set_uniform(&"pattern_size", texture_size if texture != null else 0.0)
