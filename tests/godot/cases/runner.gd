extends SceneTree
## Runs test cases one after another, each in a new world, because starting Godot takes longer than
## most of them. Each line of input names a JSON file with a case and its arguments. The runner
## overwrites that file with the result.

const TestCase := preload("test_case.gd")


func _initialize() -> void:
	await process_frame
	var path: String = OS.read_string_from_stdin()
	while not path.is_empty():
		var result: Variant = await _run(JSON.parse_string(FileAccess.get_file_as_string(path)))
		var text: String = JSON.stringify({"result": result}, "", false, true)
		FileAccess.open(path, FileAccess.WRITE).store_string(text)
		print("test case finished")
		path = OS.read_string_from_stdin()
	quit()


func _run(request: Dictionary) -> Variant:
	var last_world: World3D = root.world_3d  # The engine still uses it while it is replaced.
	root.world_3d = World3D.new()
	last_world = null
	var test_case: TestCase = (load("res://cases/%s.gd" % request.script) as GDScript).new()
	test_case.root = root
	test_case.args = request.args
	physics_frame.connect(test_case.emit_signal.bind(&"physics_frame"))
	process_frame.connect(test_case.emit_signal.bind(&"process_frame"))
	var result: Variant = _to_json(await test_case.call(request.function))
	for node: Node in root.get_children():
		node.queue_free()
	await process_frame
	await physics_frame
	test_case.free()
	await process_frame
	return result


func _to_json(value: Variant) -> Variant:
	if value is Vector3:
		return [value.x, value.y, value.z]
	if value is Quaternion:
		return [value.w, value.x, value.y, value.z]
	if value is Dictionary:
		var copy: Dictionary = {}
		for key: Variant in value:
			copy[key] = _to_json(value[key])
		return copy
	if value is float and is_nan(value):
		return null
	return Array(value).map(_to_json) if typeof(value) >= TYPE_ARRAY else value
