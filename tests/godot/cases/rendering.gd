extends "test_case.gd"
## Reads back from pixels what the shaders draw.

const SIDE: float = 0.02  # The width of the orthographic view, in m.

var _camera: Camera3D
var _light: DirectionalLight3D


# Adds a white terrain on a black background, and runs a simulation on it.
func _add_scene() -> RodasoloSimulation:
	RenderingServer.render_loop_enabled = false
	RenderingServer.set_default_clear_color(Color.BLACK)
	root.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	root.msaa_3d = Viewport.MSAA_DISABLED
	var white: Image = Image.create_empty(1, 1, false, Image.FORMAT_RGB8)
	white.fill(Color.WHITE)
	var style: Dictionary = {"color": Color.WHITE, "texture": ImageTexture.create_from_image(white)}
	add(RodasoloTerrain.new(), style)
	var properties: Dictionary = {"scenario_text": args.text, "visible": false}
	var rover: RodasoloSimulation = add_simulation(properties)
	await steps(rover, args.steps)
	while rover.terrain.particle_count() < args.get("particles", 0):
		await steps(rover, 1)
	fetch_ruts(rover)
	rover.set_physics_process(false)
	var no_interpolation: int = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_light = add(DirectionalLight3D.new(), {"physics_interpolation_mode": no_interpolation})
	_camera = add(Camera3D.new(), {"physics_interpolation_mode": no_interpolation})
	RenderingServer.render_loop_enabled = true
	return rover


## The height and the normal at a point of a server's terrain, and at one in a rut on it.
func terrain() -> Dictionary:
	var ground: RodasoloTerrain = (await _add_scene()).terrain
	var point: Vector3 = vector(args.point)
	var rut: Vector3 = vector(args.rut)
	return {
		"height": await _height_near(point),
		"normal": await _normal_at(point),
		"height_at": ground.height_at(point.x, point.z),
		"rut_height": await _height_near(rut),
		"rut_depth": ground.rut_depth_at(rut.x, rut.z),
	}


## The colours at some points from above, with particles, with them off, and after a change of soil.
func particles() -> Dictionary:
	var rover: RodasoloSimulation = await _add_scene()
	rover.terrain.color = Color.BLUE
	var result: Dictionary = {"on": await _colors()}
	rover.terrain.show_particles = false
	result.off = await _colors()
	rover.terrain.show_particles = true
	RenderingServer.render_loop_enabled = false
	rover.soil = make_soil({"kind": "RIGID"})
	rover.set_physics_process(true)
	while rover.terrain.particle_count() > 0:
		await steps(rover, 1)
	rover.set_physics_process(false)
	RenderingServer.render_loop_enabled = true
	result.swapped = await _colors()
	return result


func _colors() -> Array[Vector3]:
	var colors: Array[Vector3] = []
	_light.basis = Basis(Vector3.RIGHT, -PI / 2)
	_camera.set_perspective(1.0, 0.5, 2.0)
	for point: Array in args.points:
		_camera.transform = Transform3D(_light.basis, vector(point) + Vector3.UP)
		var color: Color = await _middle_pixel()
		colors.append(Vector3(color.r, color.g, color.b))
	return colors


# Finds the drawn height by bisection: from above, ground is visible only if it is nearer than the
# far plane.
func _height_near(point: Vector3) -> float:
	var down: Basis = Basis(Vector3.RIGHT, -PI / 2)
	_light.basis = down
	_camera.set_orthogonal(SIDE, 0.5, 1.0)
	var low: float = point.y - 0.064
	var high: float = point.y + 0.064
	for i: int in 8:
		var height: float = (low + high) / 2.0
		_camera.transform = Transform3D(down, Vector3(point.x, height + 1.0, point.z))
		if (await _middle_pixel()).g > 0.0:
			low = height
		else:
			high = height
	return (low + high) / 2.0


# Photometric stereo: by Lambert's law, the brightness under a light from direction l is n·l, so
# three lights give the normal n.
func _normal_at(point: Vector3) -> Vector3:
	_camera.set_orthogonal(SIDE, 0.5, 2.0)
	_camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), point + Vector3.UP)
	var lights: Basis
	var brightness: Vector3
	for i: int in 3:
		_light.basis = Basis.from_euler(Vector3(-0.6, TAU * i / 3, 0.0))
		lights[i] = _light.basis.z
		brightness[i] = (await _middle_pixel()).g
	return (lights.transposed().inverse() * brightness).normalized()


func _middle_pixel() -> Color:
	await RenderingServer.frame_post_draw
	var image: Image = root.get_texture().get_image()
	return image.get_pixelv(image.get_size() * 0.5).srgb_to_linear()
