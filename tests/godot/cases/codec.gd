extends "test_case.gd"

const Encoder := preload("res://addons/rodasolo/wire/encoder.gd")
const Decoder := preload("res://addons/rodasolo/wire/decoder.gd")


## Decodes each message and encodes it again. Null where it does not decode.
func round_trips() -> Array:
	var encoder: Encoder = Encoder.new()
	var decoder: Decoder = Decoder.new()
	var results: Array = []
	for each: Array in args.messages:
		var message: Dictionary = decoder.decode(each[0], (each[1] as String).hex_decode())
		if decoder.failed:
			results.append(null)
		else:
			results.append([encoder.encode(each[0], message).hex_encode(), encoder.error])
	return results


func encode() -> Array:
	var encoder: Encoder = Encoder.new()
	var results: Array = []
	for each: Array in args.messages:
		results.append([encoder.encode(each[0], each[1]).hex_encode(), encoder.error])
	return results
