extends RefCounted
## Fetches one simulation's ruts and particles for a terrain to draw. It runs in process frames, so
## it adds no time to a physics tick.

const _Decoder := preload("../wire/decoder.gd")
# Simulated seconds between requests. Particles need the shorter one to keep up with the wheels.
const _RUT_INTERVAL: float = 0.1
const _PARTICLE_INTERVAL: float = 0.015

var _fetch: RodasoloClient.ServerCall
var _parts: Array[PackedByteArray] = []
var _decoder: _Decoder = _Decoder.new()
var _mark: Dictionary = {}
var _time: float = 0.0  # s of simulated time, at the last request.
var _interval: float = _RUT_INTERVAL
var _is_supported: bool = true
var _has_skipped_ruts: bool = false


## Call this in each frame while the simulation runs.
func update(
	client: RodasoloClient, simulation: String, time: float, terrain: RodasoloTerrain
) -> void:
	if _fetch != null:
		if not _fetch.done:
			return
		_is_supported = _fetch.code != RodasoloClient.Code.UNIMPLEMENTED
		if _fetch.code == RodasoloClient.Code.OK:
			_draw(terrain)
		elif not _is_supported:
			clear_drawing(terrain)
		_discard_fetch()
	if not _is_supported or absf(time - _time) < _interval:
		return
	if not (terrain.show_ruts or terrain.show_particles):
		clear_particles(terrain)
		return
	_time = time
	var request: Dictionary = {&"simulation": simulation}
	if _has_skipped_ruts and terrain.show_ruts:
		_has_skipped_ruts = false
		_mark = {}
	if not _mark.is_empty():
		request[&"since"] = _mark
	_fetch = client.start(&"GetDeformation", request)
	_fetch.received.connect(_on_received)


## Discards the pending request, because the soil may be replaced before the next frame.
func interrupt() -> void:
	_discard_fetch()
	_is_supported = true


## Erases what this feed has drawn on [param terrain], which may be null.
func clear_drawing(terrain: RodasoloTerrain) -> void:
	_mark = {}
	if terrain != null:
		terrain._view.add_ruts([], true, get_instance_id())
		clear_particles(terrain)


## Erases the particles. Unlike ruts, they do not stay after their simulation ends.
func clear_particles(terrain: RodasoloTerrain) -> void:
	terrain._particles.show_clouds([], get_instance_id())


func _on_received() -> void:
	_parts.append(_fetch.bytes)


func _discard_fetch() -> void:
	if _fetch != null:
		_fetch.received.disconnect(_on_received)
	_fetch = null
	_parts.clear()


func _draw(terrain: RodasoloTerrain) -> void:
	var clouds: Array = []
	for i: int in _parts.size():
		var part: Dictionary = _decoder.decode(&"GetDeformationResponse", _parts[i])
		clouds += part.particles
		_mark = part.get(&"mark", {}) if i == 0 else _mark
		_has_skipped_ruts = _has_skipped_ruts or not terrain.show_ruts
		if terrain.show_ruts:
			terrain._view.add_ruts(part.patches, i == 0 and part.whole, get_instance_id())
	terrain._particles.show_clouds(clouds, get_instance_id())
	_interval = _PARTICLE_INTERVAL if clouds and terrain.show_particles else _RUT_INTERVAL
