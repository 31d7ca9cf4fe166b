@tool
class_name RodasoloSoil
extends Resource
## The soil model and its parameters. A change takes effect at once, and resets the soil.

enum Kind {
	BEKKER,  ## Soft soil that wheels sink into, slip on and leave ruts in.
	RIGID,  ## Ground that does not yield, with Coulomb friction.
	PROTOTYPE,  ## A raycast vehicle's force law, which includes the spring and the throttle.
	REMOTE,  ## An external solver behind the server.
	HYBRID,  ## Particles around each wheel, which can dig in. It may be slower than real time.
}

const _KINDS_BY_PROPERTY: Dictionary = {
	"preset": [Kind.BEKKER, Kind.HYBRID],
	"spacing": [Kind.HYBRID],
	"friction": [Kind.RIGID],
	"solver": [Kind.REMOTE],
}

## The soil model.
@export var kind: RodasoloSoil.Kind = Kind.BEKKER:
	set(value):
		kind = value
		notify_property_list_changed()
		emit_changed()
## A set of published soil parameters. The error for an unknown name lists all the presets.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "dry_sand,lete_sand,sandy_loam,snow,lunar,grc1")
var preset: String = "dry_sand":
	set(value):
		preset = value
		emit_changed()
## The distance between particles. 0 uses the server's default.
@export_range(0.0, 0.2, 0.001, "suffix:m") var spacing: float = 0.0:
	set(value):
		spacing = value
		emit_changed()
## The Coulomb friction coefficient.
@export_range(0.0, 2.0, 0.01, "or_greater") var friction: float = 0.8:
	set(value):
		friction = value
		emit_changed()
## The solver's HOST:PORT as the server sees it, or the name under which it attaches to the server.
@export var solver: String = "":
	set(value):
		solver = value
		emit_changed()
## Further fields of this kind's message in soil.proto, such as [code]{"cohesion": 500}[/code].
@export var parameters: Dictionary = {}:
	set(value):
		parameters = value
		emit_changed()


func _validate_property(property: Dictionary) -> void:
	if not kind in _KINDS_BY_PROPERTY.get(property.name, [kind]):
		property.usage &= ~PROPERTY_USAGE_EDITOR


# Returns the Soil message.
func _to_message() -> Dictionary:
	var fields: Dictionary = {}
	match kind:
		Kind.BEKKER:
			fields = {"preset": preset}
		Kind.HYBRID:
			fields = {"preset": preset, "spacing": spacing} if spacing > 0.0 else {"preset": preset}
		Kind.RIGID:
			fields = {"friction": friction}
		Kind.REMOTE:
			fields = {"address" if ":" in solver else "name": solver}
	return {(Kind.keys()[kind] as String).to_lower(): fields.merged(parameters, true)}
