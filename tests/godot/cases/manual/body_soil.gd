extends "soil.gd"


func _body_contact(contact: BodyContact) -> Vector3:
	var support: float = 200000.0 * contact.sinkage * contact.area
	return support * (contact.normal - 0.6 * (contact.sliding / 0.05).limit_length(1.0))
