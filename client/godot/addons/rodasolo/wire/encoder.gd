extends RefCounted
## Encodes a dictionary as protobuf, using the generated tables. Its keys are the field names.
##
## As in a scenario file, a vector may be an array and an enum value may be its short name. Godot's
## vector types and enum numbers are accepted too. No axes are changed here.

const _Pb := preload("messages.gd")
const _Writer := preload("writer.gd")

## The error in the last message, starting with its field path, or "".
var error: String = ""

var _buffer: StreamPeerBuffer = StreamPeerBuffer.new()
var _fields: Dictionary = {}  # By type, then by name: [tag, kind, repeated, type, label].


## Returns the encoded [param message], or no bytes if this sets [member error].
func encode(type: StringName, message: Dictionary) -> PackedByteArray:
	error = ""
	_buffer.clear()
	return _buffer.data_array if _put_fields(type, message) else PackedByteArray()


func _put_fields(type: StringName, message: Dictionary) -> bool:
	var fields: Dictionary = _fields[type] if _fields.has(type) else _build_layout(type)
	for key: Variant in message:
		if not fields.has(key):
			error = "%s is not a field; %s has: %s" % [key, type, ", ".join(fields.keys())]
			return false
		var field: Array = fields[key]
		if not (_put_list(field, message[key]) if field[2] else _put(field, message[key])):
			error = str(key, "" if error[0] in " [" else ".", error)
			return false
	return true


func _put_list(field: Array, values: Variant) -> bool:
	if field[4] == _Pb.MAP:
		return _put_map(field, values)
	if typeof(values) < TYPE_ARRAY:
		error = " must be an array"
		return false
	if field[1] == _Pb.DOUBLE and values is PackedFloat64Array:
		_put_bytes(field[0] & ~7 | 2, (values as PackedFloat64Array).to_byte_array())
		return true
	var index: int = 0
	for value: Variant in values:
		if not _put(field, value):
			error = str("[", index, "]", "" if error[0] in " [" else ".", error)
			return false
		index += 1
	return true


func _put_map(field: Array, map: Variant) -> bool:
	if not map is Dictionary:
		error = " must be a dictionary"
		return false
	for key: Variant in map:
		if not _put(field, {&"key": key, &"value": str(map[key])}):
			return false
	return true


func _put(field: Array, value: Variant) -> bool:
	var kind: int = field[1]
	_put_varint(field[0])
	if kind == _Pb.DOUBLE and (value is float or value is int):
		_buffer.put_double(value)
	elif value is int and (kind == _Pb.INT or kind == _Pb.ENUM):
		_put_varint(value)
	elif kind == _Pb.ENUM and (value is String or value is StringName):
		return _put_enum(field[3], value)
	elif kind != _Pb.ENUM and field[3] != &"":
		return _put_message(field[3], _as_dictionary(field[3], value))
	else:
		return _put_other(field, value)
	return true


func _as_dictionary(type: StringName, value: Variant) -> Variant:
	if type == &"Vec3" and value is Vector3:
		value = [value.x, value.y, value.z]
	elif type == &"Vec2" and value is Vector2:
		value = [value.x, value.y]
	elif type == &"Quaternion" and value is Quaternion:
		value = [value.w, value.x, value.y, value.z]
	var rows: Array = _Pb.MESSAGES[type]
	if not value is Array or value.size() > rows.size():
		return value
	var message: Dictionary = {}
	for i: int in value.size():
		message[rows[i][1]] = value[i]
	return message


func _put_other(field: Array, value: Variant) -> bool:
	var kind: int = field[1]
	if kind == _Pb.STRING and (value is String or value is StringName):
		_put_bytes(0, String(value).to_utf8_buffer())
	elif kind == _Pb.BYTES and value is PackedByteArray:
		_put_bytes(0, value)
	elif kind == _Pb.BOOL and value is bool:
		_buffer.put_u8(int(value))
	elif kind == _Pb.FLOAT and (value is float or value is int):
		_buffer.put_float(value)
	elif kind == _Pb.INT and value is float and value == floorf(value):
		_put_varint(int(value))
	else:
		var type_names: Dictionary = {
			_Pb.INT: "whole number", _Pb.BOOL: "bool", _Pb.STRING: "string"
		}
		type_names[_Pb.BYTES] = "PackedByteArray"
		var name: String = field[3] if field[3] != &"" else type_names.get(kind, "number")
		error = " is %s; it must be a %s" % [var_to_str(value), name]
	return error.is_empty()


# A varint may be padded, so reserve four bytes for the length and fill them in afterwards.
func _put_message(type: StringName, message: Variant) -> bool:
	if not message is Dictionary:
		error = " is %s; it must be a %s" % [var_to_str(message), type]
		return false
	var start: int = _buffer.get_position()
	_buffer.put_u32(0)
	if not _put_fields(type, message):
		return false
	var end: int = _buffer.get_position()
	_buffer.seek(start)
	_buffer.put_u32(_Writer.padded_varint(end - start - 4))
	_buffer.seek(end)
	return true


func _put_enum(type: StringName, name: String) -> bool:
	var values: Dictionary = _Pb.ENUMS[type]
	for full_name: String in [name, (type.to_snake_case() + "_" + name).to_upper()]:
		if values.has(full_name):
			_put_varint(values[full_name])
			return true
	error = ' is "%s"; it must be one of: %s' % [name, ", ".join(values.keys())]
	return false


# Pass a tag of 0 if the tag has already been written.
func _put_bytes(tag: int, bytes: PackedByteArray) -> void:
	if tag != 0:
		_put_varint(tag)
	_put_varint(bytes.size())
	if not bytes.is_empty():
		_buffer.put_data(bytes)


func _put_varint(value: int) -> void:
	while value & ~0x7f:
		_buffer.put_u8(value & 0x7f | 0x80)
		value = value >> 7 & 0x01ffffffffffffff
	_buffer.put_u8(value)


func _build_layout(type: StringName) -> Dictionary:
	var fields: Dictionary = {}
	for row: Array in _Pb.MESSAGES[type]:
		var tag: int = row[0] << 3 | _Pb.WIRE_TYPES[row[2]]
		fields[row[1]] = [tag, row[2], row[3] in [_Pb.REPEATED, _Pb.MAP], row[4], row[3]]
	_fields[type] = fields
	return fields
