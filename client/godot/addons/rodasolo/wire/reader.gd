extends RefCounted
## Reads selected fields of the server's messages in place, without decoding the rest. Vectors are
## converted to Godot's axes.
##
## [method scan] finds the offsets of a message's fields, by their numbers in the generated enums.
## An absent field has offset 0, where the buffer holds zeros that read as 0, as a zero vector or as
## an empty message.

const _Frames := preload("frames.gd")
const _Pb := preload("messages.gd")
const _Writer := preload("writer.gd")
const _MAX_FIELD: int = 31  # Up to this, the first byte of a tag gives its field's number.

## Eight zeros, the message's length, and the message. Read a double with its decode_double.
var bytes: PackedByteArray
## The offset of each item of the repeated field of the last scan.
var repeated_offsets: PackedInt32Array
## The offset after the last varint that was read.
var varint_end: int = 0

var _prefix: PackedByteArray = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
var _absent: PackedInt32Array


func _init() -> void:
	_absent.resize(_MAX_FIELD + 1)


## Replaces the buffer with a message, and returns that message's offset.
func open(message: PackedByteArray) -> int:
	_prefix.encode_u32(8, _Writer.padded_varint(message.size()))
	bytes = _prefix + message
	return 8


## Returns the offsets of the fields of the message at [param offset], by field number; 0 if absent.
## The server writes fields in numerical order, so the scan stops after field [param last].
func scan(offset: int, last: int, repeated: int = 0) -> PackedInt32Array:
	var data: PackedByteArray = bytes
	var found: PackedInt32Array = _absent.duplicate()
	if repeated != 0:
		repeated_offsets = PackedInt32Array()
	var end: int = read_varint(offset) + varint_end
	offset = varint_end
	while offset < end:
		var tag: int = data[offset]
		var field: int = tag >> 3
		if field > last:
			break
		offset += 1 + (tag >> 7)
		found[field] = offset
		tag &= 7
		if tag == 1:
			offset += 8
		elif tag == 2:
			if field == repeated:
				repeated_offsets.append(offset)
			tag = data[offset]
			offset = offset + tag + 1 if tag < 128 else read_varint(offset) + varint_end
		elif tag == 0:
			read_varint(offset)
			offset = varint_end
		else:
			offset += 4
	return found


## Returns the offset of one field of the message at [param offset], or 0 if it is absent.
func find(offset: int, field: int) -> int:
	return scan(offset, field)[field]


func read_varint(offset: int) -> int:
	var byte: int = bytes[offset]
	var value: int = byte & 0x7f
	varint_end = offset + 1
	while byte > 127:
		byte = bytes[varint_end]
		value |= (byte & 0x7f) << 7 * (varint_end - offset)
		varint_end += 1
	return value


func read_string(offset: int) -> String:
	var size: int = read_varint(offset)
	return bytes.slice(varint_end, varint_end + size).get_string_from_utf8() if size > 0 else ""


## Returns the warning of the CouplingReport at [param offset], or "".
func read_coupling_warning(offset: int) -> String:
	return read_string(find(offset, _Pb.CouplingReport.WARNING))


func read_vector(offset: int) -> Vector3:
	if bytes[offset] == 27:  # All three components are present, at 9 bytes each.
		return Vector3(
			bytes.decode_double(offset + 2),
			bytes.decode_double(offset + 20),
			-bytes.decode_double(offset + 11)
		)
	var parts: Vector4 = _read_doubles(offset)
	return Vector3(parts.x, parts.z, -parts.y)


## Reads a pose, given the offsets of its position and its orientation.
func read_pose(position: int, orientation: int) -> Transform3D:
	var parts: Vector4 = _read_doubles(orientation)
	var rotation: Quaternion = Quaternion(parts.y, parts.z, parts.w, parts.x)
	return Transform3D(_Frames.orientation_from_wire(rotation), read_vector(position))


# Reads a message of up to four doubles, in which zeros are omitted.
func _read_doubles(offset: int) -> Vector4:
	var parts: Vector4 = Vector4.ZERO
	for tag: int in range(offset + 1, offset + 1 + bytes[offset], 9):
		parts[(bytes[tag] >> 3) - 1] = bytes.decode_double(tag + 1)
	return parts
