extends "test_case.gd"
## Compatibility with the first release: the addon's public names, and a scene saved with it.

const _SCENE: String = "res://trials/released/scene.tscn"  # See RELEASED_IN_PROJECT in harness.py.
# These are public, despite the underscore.
const _OVERRIDDEN: Array[String] = ["_wheel_contact", "_body_contact"]


## For each global class: its base, and a line for each public member, including inherited ones.
func listing() -> Dictionary:
	var classes: Dictionary = {}
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		if entry.path.begins_with("res://addons/rodasolo/"):
			var uid: String = FileAccess.get_file_as_string(entry.path + ".uid").strip_edges()
			_list(entry["class"], entry.base, load(entry.path), classes)
			classes[entry["class"]].lines.push_front("is at %s, %s" % [entry.path, uid])
	return classes


## Returns the saved properties that were lost on loading, and how the scene's rovers drive.
func scene() -> Dictionary:
	var packed: PackedScene = load(_SCENE)
	var top: Node = packed.instantiate()
	var state: SceneState = packed.get_state()
	var lost: Array[String] = []
	for i: int in state.get_node_count():
		var node: Node = top.get_node(state.get_node_path(i))
		for j: int in state.get_node_property_count(i):
			var property: StringName = state.get_node_property_name(i, j)
			if not _matches(node, node.get(property), state.get_node_property_value(i, j)):
				lost.append("%s.%s" % [node.name, property])
	var soil: RodasoloSoil = top.get_node("Unused/Simulation").soil
	var result: Dictionary = {"lost": lost, "soil": soil._to_message()}
	top.get_node("Unused").free()

	var rovers: Array[Node] = [top.get_node("Rover/Vehicle"), top.get_node("Simulation")]
	for rover: RodasoloSession in rovers:
		rover.address = args.address
		rover.stepped.connect(_record.bind(rover, result))
	add(top)
	while not result.has_all(["Vehicle", "Simulation"]):
		await physics_frame
	return result


# Records each rover at 2 s of its own time, because one may open long before the other.
func _record(rover: RodasoloSession, result: Dictionary) -> void:
	if rover.time >= 2.0 and not result.has(rover.name):
		result[rover.name] = {
			"ahead": -rover.global_position.z, "sinkage": wheel_values(rover, &"sinkage")
		}


func _matches(node: Node, value: Variant, stored: Variant) -> bool:
	if stored is NodePath:
		return value == node.get_node(stored)
	if stored is Array:
		return Array(value) == stored.map(node.get_node)
	return typeof(value) == typeof(stored) and value == stored


func _list(title: String, base: String, script: GDScript, classes: Dictionary) -> void:
	var lines: Array[String] = ["extends " + base]
	classes[title] = {"base": base, "lines": lines}
	for each: Dictionary in script.get_script_signal_list().filter(_is_public):
		lines.append("signal %s(%s)" % [each.name, ", ".join(each.args.map(_type))])
	var constants: Dictionary = script.get_script_constant_map()
	for key: String in constants:
		if key.begins_with("_"):
			continue
		if constants[key] is GDScript:
			var inner: GDScript = constants[key]
			_list(title + "." + key, inner.get_instance_base_type(), inner, classes)
		elif constants[key] is Dictionary:
			for item: String in constants[key]:
				lines.append("enum %s.%s = %s" % [key, item, constants[key][item]])
		else:
			lines.append("const %s = %s" % [key, var_to_str(constants[key])])
	lines.append_array(_properties(script))
	for each: Dictionary in script.get_script_method_list().filter(_is_public):
		# Godot misreports an abstract method's types.
		if not each.flags & METHOD_FLAG_VIRTUAL_REQUIRED:
			lines.append_array(_signatures(each))
	if not "." in title and not script.is_abstract():
		for each: Dictionary in script.get_script_method_list():
			if each.name == "_init" and each.args:
				lines.append_array(_signatures(each))


# A scene omits default values, so an export's default is part of the API.
func _properties(script: GDScript) -> Array[String]:
	var lines: Array[String] = []
	var all: Array[Dictionary] = script.get_script_property_list().filter(_is_public)
	var stored: Array[Dictionary] = all.filter(
		func(each: Dictionary) -> bool: return each.usage & PROPERTY_USAGE_STORAGE
	)
	var sample: Object = script.new() if stored and not script.is_abstract() else null
	for each: Dictionary in all:
		if not each.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			continue
		var line: String = "var %s: %s" % [each.name, _type(each)]
		lines.append(line)
		if sample != null and each in stored:
			lines.append("@export %s = %s" % [line, JSON.stringify(sample.get(each.name))])
	if sample is Node:
		sample.free()
	return lines


# One line for each possible argument count, so that a new optional argument only adds a line.
func _signatures(method: Dictionary) -> Array[String]:
	var lines: Array[String] = []
	var types: Array = method.args.map(_type)
	var needed: int = types.size() - method.default_args.size()
	for count: int in range(needed, types.size() + 1):
		if count > needed:
			types[count - 1] += " = " + var_to_str(method.default_args[count - 1 - needed])
		var arguments: String = ", ".join(types.slice(0, count))
		lines.append("func %s(%s) -> %s" % [method.name, arguments, _type(method["return"])])
	return lines


func _is_public(member: Dictionary) -> bool:
	return not (member.name[0] in "_@") or member.name in _OVERRIDDEN


func _type(value: Dictionary) -> String:
	if value.type == TYPE_NIL:
		return "Variant" if value.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	return String(value["class_name"]) if value["class_name"] else type_string(value.type)
