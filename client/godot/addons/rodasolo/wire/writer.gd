extends RefCounted
## Writes the messages that are sent in every tick. Vectors are given in Godot's axes.
##
## Protobuf allows padded varints, so every field here has a fixed size, and each put method returns
## the field's offset. A message can then be laid out once as a template, and copied and filled in
## for each tick. Field numbers come from the generated enums, and must be under 16.

## The size of a nested message's tag and length, in bytes.
const HEADER_SIZE: int = 5
const _Frames := preload("frames.gd")
const _Pb := preload("messages.gd")
const _VECTOR_SIZE: int = HEADER_SIZE + 3 * 9
const _QUATERNION_SIZE: int = HEADER_SIZE + 4 * 9

var bytes: PackedByteArray = []

var _vector_template: PackedByteArray
var _ground_template: PackedByteArray


func _init() -> void:
	_put_doubles(0, 3)
	_vector_template = take()
	begin_message(0)
	put_vector(_Pb.Ground.POINT)
	put_vector(_Pb.Ground.NORMAL)
	put_double(_Pb.Ground.GAP)
	end_message(0)
	_ground_template = take()


## Encodes a value under 2²⁸ as a varint of four bytes.
static func padded_varint(size: int) -> int:
	return 0x808080 | size & 0x7f | size << 1 & 0x7f00 | size << 2 & 0x7f0000 | size >> 21 << 24


## Returns what has been written, and empties the writer.
func take() -> PackedByteArray:
	var written: PackedByteArray = bytes
	bytes = []
	return written


func append(fields: PackedByteArray) -> int:
	var offset: int = bytes.size()
	bytes.append_array(fields)
	return offset


## Starts a nested message. Pass the result to [method end_message].
func begin_message(field: int) -> int:
	return append([field << 3 | 2, 0x80, 0x80, 0x80, 0])


func end_message(offset: int) -> void:
	bytes.encode_u32(offset + 1, padded_varint(bytes.size() - offset - HEADER_SIZE))


## Writes a length-delimited field: text, bytes or an encoded message.
func put_bytes(field: int, content: PackedByteArray) -> void:
	var offset: int = begin_message(field)
	bytes.append_array(content)
	end_message(offset)


func put_varint(field: int, value: int = 0) -> int:
	var offset: int = append([field << 3, 0, 0, 0, 0, 0, 0, 0, 0])
	set_varint(offset, value)
	return offset


func put_double(field: int, value: float = 0.0) -> int:
	var offset: int = append([field << 3 | 1, 0, 0, 0, 0, 0, 0, 0, 0])
	bytes.encode_double(offset + 1, value)
	return offset


func put_vector(field: int, value: Vector3 = Vector3.ZERO) -> int:
	var offset: int = append(_vector_template)
	bytes[offset] = field << 3 | 2
	set_vector(offset, value)
	return offset


## Writes a position, an orientation and two velocities, as four fields starting at [param first].
func put_motion(first: int) -> int:
	var offset: int = put_vector(first)
	_put_doubles(first + 1, 4)
	put_vector(first + 2)
	put_vector(first + 3)
	return offset


## Writes a Ground message. To add fields to it, write them and call [method end_message].
func put_ground(field: int, point: Vector3, normal: Vector3, gap: float) -> int:
	var offset: int = append(_ground_template)
	bytes[offset] = field << 3 | 2
	set_vector(offset + HEADER_SIZE, point)
	set_vector(offset + (HEADER_SIZE + _VECTOR_SIZE), normal)
	bytes.encode_double(offset + (HEADER_SIZE + 2 * _VECTOR_SIZE + 1), gap)
	return offset


## The value must be under 2⁵⁶.
func set_varint(offset: int, value: int) -> void:
	var high: int = padded_varint(value >> 28) << 32 | 0x80000000
	bytes.encode_s64(offset + 1, padded_varint(value & 0xfffffff) | high)


func set_double(offset: int, value: float) -> void:
	bytes.encode_double(offset + 1, value)


func set_vector(offset: int, value: Vector3) -> void:
	bytes.encode_double(offset + (HEADER_SIZE + 1), value.x)
	bytes.encode_double(offset + (HEADER_SIZE + 10), -value.z)
	bytes.encode_double(offset + (HEADER_SIZE + 19), value.y)


func set_motion(
	offset: int,
	position: Vector3,
	orientation: Quaternion,
	velocity: Vector3,
	angular_velocity: Vector3
) -> void:
	set_vector(offset, position)
	offset += _VECTOR_SIZE
	orientation = _Frames.WORLD * orientation * _Frames.BODY_INVERSE
	# This writes the quaternion's w, x and y.
	set_vector(offset, Vector3(orientation.w, orientation.y, -orientation.x))
	bytes.encode_double(offset + (HEADER_SIZE + 28), orientation.z)
	set_vector(offset + _QUATERNION_SIZE, velocity)
	set_vector(offset + (_QUATERNION_SIZE + _VECTOR_SIZE), angular_velocity)


func _put_doubles(field: int, count: int) -> int:
	var offset: int = begin_message(field)
	for i: int in count:
		put_double(1 + i)
	end_message(offset)
	return offset
