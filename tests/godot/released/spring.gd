extends RodasoloGround


func _wheel_contact(wheel: SoilContact) -> Vector3:
	var support: float = 5000.0 * wheel.sinkage
	return support * (wheel.normal - 0.6 * (wheel.sliding / 0.05).limit_length(1.0))
