extends RefCounted
## Keeps one physics world in step with the server.
##
## In each physics tick, every session sends its request, and all wait together for up to
## `max_wait`. If a response is still pending, the world's physics is paused until it arrives, while
## rendering continues. A session that does not use Godot's physics sends its request at the end of
## the tick instead, and needs the response only in the next one.

const _META: StringName = &"_rodasolo_lockstep"
const _SLEEP_USEC: int = 10
# After this many late responses in a row, only one tick in _LATE_RETRY_TICKS waits for its
# response.
const _MAX_LATE_TICKS: int = 3
const _LATE_RETRY_TICKS: int = 16

# Busy-waiting takes a core from the server, which makes the wait longer. It is used only on
# Windows, where the shortest sleep can outlast a round trip.
var _spin_usec: int = 600 if OS.has_feature("windows") else 0
# Copy on write, because a tick may be iterating over it.
var _sessions: Array[RodasoloSession] = []
var _space: RID
var _frame: int = -1
var _late_ticks: int = 0
var _is_paused: bool = false


## Adds a session to its world's lockstep, and returns that lockstep.
static func join(session: RodasoloSession) -> RefCounted:
	var world: World3D = session.get_world_3d()
	if not world.has_meta(_META):
		world.set_meta(_META, new())
	var lockstep: RefCounted = world.get_meta(_META)
	lockstep._space = world.space
	lockstep._sessions = lockstep._sessions.duplicate()
	lockstep._sessions.append(session)
	return lockstep


func leave(session: RodasoloSession) -> void:
	_sessions = _sessions.duplicate()
	_sessions.erase(session)
	resume_physics()


## Resumes the physics until a response is next late.
func resume_physics() -> void:
	_set_paused(false)


## Every session calls this. The first call in a physics tick steps all the sessions.
func tick(delta: float) -> void:
	var frame: int = Engine.get_physics_frames()
	if frame == _frame:
		return
	_frame = frame
	for session: Variant in _sessions:
		if _is_active(session):
			session._update_connection()
	var active: Array = []
	var max_wait: float = 0.0
	for session: Variant in _sessions:
		if _is_active(session):
			active.append(session)
			max_wait = maxf(max_wait, session.max_wait)
			if not _is_paused and session._uses_godot_physics:
				session._send_tick(delta)
	if _is_paused or (_late_ticks >= _MAX_LATE_TICKS and _late_ticks % _LATE_RETRY_TICKS != 0):
		max_wait = 0.0

	var all_received: bool = _wait(active, int(max_wait * 1e6))
	if not _is_paused:
		_late_ticks = 0 if all_received else _late_ticks + 1
	if all_received == _is_paused:
		_set_paused(not all_received)
	if all_received:
		for session: Variant in active:
			if _is_active(session):
				session._receive_tick()
			if _is_active(session) and not session._uses_godot_physics:
				session._send_tick(delta)


# A handler of one session's signal may remove any session, so check before each use.
func _is_active(session: Variant) -> bool:
	if not is_instance_valid(session) or session._lockstep != self or not session.can_process():
		return false
	# Pausing the tree stops physics regardless of process mode, so applied forces would accumulate.
	return not (session.get_tree().paused and session._uses_godot_physics)


func _wait(sessions: Array, timeout_usec: int) -> bool:
	var start: int = Time.get_ticks_usec()
	while _poll(sessions):
		var waited: int = Time.get_ticks_usec() - start
		if waited >= timeout_usec:
			return false
		if waited >= _spin_usec:
			OS.delay_usec(_SLEEP_USEC)
	return true


# Returns whether any session is still waiting. All are polled, because one of them may have to
# answer the server's soil queries.
func _poll(sessions: Array) -> bool:
	var is_waiting: bool = false
	for session: Variant in sessions:
		if is_instance_valid(session) and session._lockstep == self and session._poll():
			is_waiting = true
	return is_waiting


func _set_paused(paused: bool) -> void:
	if paused != _is_paused:
		_is_paused = paused
		PhysicsServer3D.space_set_active(_space, not paused)
