extends RefCounted
## Decodes protobuf into a dictionary, using the generated tables. Unknown fields are skipped.
##
## Vectors and quaternions become Godot's types, with no change of axes. An absent message or
## optional field has no key; any other absent field is zero or empty.

const _Pb := preload("messages.gd")

## Whether the last message was truncated or malformed.
var failed: bool = false

var _bytes: PackedByteArray
var _varint_end: int = 0  # The offset after the last varint.
# By type: [fields by tag, defaults]. A field is a row of _Pb.MESSAGES.
var _layouts: Dictionary = {}


## Decodes [param bytes]. The result is invalid if this sets [member failed].
func decode(type: StringName, bytes: PackedByteArray) -> Dictionary:
	failed = false
	_bytes = bytes
	var message: Dictionary = _read_message(type, 0, bytes.size())
	_bytes = PackedByteArray()
	return message


func _read_message(type: StringName, offset: int, end: int) -> Dictionary:
	var layout: Array = _layouts[type] if _layouts.has(type) else _build_layout(type)
	var fields: Dictionary = layout[0]
	var message: Dictionary = (layout[1] as Dictionary).duplicate(true)
	var bytes: PackedByteArray = _bytes
	while offset < end:
		var tag: int = bytes[offset]
		offset += 1
		if tag > 127:
			tag = _read_varint(offset - 1, end)
			offset = _varint_end
		var wire_type: int = tag & 7
		var number: int = 0
		var start: int = offset
		if wire_type == 1:
			offset += 8
		elif wire_type == 5:
			offset += 4
		elif (wire_type == 2 or wire_type == 0) and offset < end:
			number = bytes[offset]
			offset += 1
			if number > 127:
				number = _read_varint(start, end)
				offset = _varint_end
			start = offset
			if wire_type == 2:
				offset += number
		else:
			offset = end + 1
		if offset > end or offset < start:
			failed = true
			break
		if not fields.has(tag):
			continue

		var field: Array = fields[tag]
		var kind: int = field[2]
		var value: Variant
		if wire_type == 1:
			value = bytes.decode_double(start)
		elif wire_type == 0:
			value = number
			if kind == _Pb.BOOL:
				value = number != 0
		elif kind == _Pb.MESSAGE:
			value = _read_message(field[4], start, offset)
		elif wire_type == 2 and _Pb.WIRE_TYPES[kind] != 2:
			message[field[1]] += _read_packed(kind, start, offset)
			continue
		else:
			value = _read_value(field, start, offset)
		if field[3] == _Pb.REPEATED:
			message[field[1]].append(value)
		elif field[3] == _Pb.MAP:
			message[field[1]][value["key"]] = value["value"]
		else:
			message[field[1]] = value
	return message


func _read_value(field: Array, offset: int, end: int) -> Variant:
	var kind: int = field[2]
	if kind == _Pb.STRING:
		return _bytes.slice(offset, end).get_string_from_utf8()
	if kind == _Pb.BYTES:
		return _bytes.slice(offset, end)
	if kind == _Pb.FLOAT:
		return _bytes.decode_float(offset)
	var parts: Dictionary = _read_message(field[4], offset, end)
	if kind == _Pb.VECTOR2:
		return Vector2(parts.x, parts.y)
	if kind == _Pb.VECTOR3:
		return Vector3(parts.x, parts.y, parts.z)
	return Quaternion(parts.x, parts.y, parts.z, parts.w)


func _read_packed(kind: int, offset: int, end: int) -> Variant:
	if kind == _Pb.DOUBLE:
		return _bytes.slice(offset, end - (end - offset) % 8).to_float64_array()
	if kind == _Pb.FLOAT:
		return _bytes.slice(offset, end - (end - offset) % 4).to_float32_array()
	var values: Array = []
	while offset < end:
		values.append(
			type_convert(_read_varint(offset, end), TYPE_BOOL if kind == _Pb.BOOL else TYPE_INT)
		)
		offset = _varint_end
	return values


func _read_varint(offset: int, end: int) -> int:
	var value: int = 0
	for i: int in mini(10, end - offset):
		value |= (_bytes[offset + i] & 0x7f) << 7 * i
		if _bytes[offset + i] < 128:
			_varint_end = offset + i + 1
			return value
	failed = true
	_varint_end = end
	return 0


func _build_layout(type: StringName) -> Array:
	var fields: Dictionary = {}
	var defaults: Dictionary = {}
	var zeros: Dictionary = {_Pb.DOUBLE: 0.0, _Pb.FLOAT: 0.0, _Pb.BOOL: false, _Pb.STRING: ""}
	zeros[_Pb.BYTES] = PackedByteArray()
	var lists: Dictionary = {_Pb.DOUBLE: PackedFloat64Array(), _Pb.FLOAT: PackedFloat32Array()}
	for row: Array in _Pb.MESSAGES[type]:
		fields[row[0] << 3 | _Pb.WIRE_TYPES[row[2]]] = row
		if row[3] == _Pb.REPEATED:
			fields[row[0] << 3 | 2] = row
			defaults[row[1]] = lists.get(row[2], [])
		elif row[3] == _Pb.MAP:
			defaults[row[1]] = {}
		elif row[3] == _Pb.PLAIN:
			defaults[row[1]] = zeros.get(row[2], 0)
	_layouts[type] = [fields, defaults]
	return _layouts[type]
