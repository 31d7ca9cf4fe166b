extends "test_case.gd"
## Times the addon's work in a physics tick, including the round trip.

const WARM_UP: int = 60
const TICKS: int = 300


func tick() -> Dictionary:
	add_slope()
	args.axles = [-0.3, 0.0, 0.3]
	var session: RodasoloSession
	if args.wheels == "server":
		var ground: RodasoloGround = add(RodasoloGround.new()) if args.get("ground") else null
		session = add_simulation({"ground": ground})
	else:
		session = add_cart()
	session.command = {"speed": 0.5, "yaw_rate": 0.05}
	var before: Clock = add(Clock.new(), {"process_physics_priority": 999})
	var after: Clock = add(Clock.new(), {"process_physics_priority": 1001})
	await steps(session, WARM_UP)
	var result: Dictionary = {}
	# With a pause between ticks, as in a game, the server's threads sleep and the caches go cold.
	for pause: int in [0, 15]:
		var ticks: Array[int] = []
		var cpu: float = _cpu_usec()
		for i: int in TICKS:
			OS.delay_msec(pause)
			await steps(session, 1)
			ticks.append(after.usec - before.usec)
		var run: Dictionary = {"usec": ticks, "cpu_usec": (_cpu_usec() - cpu) / TICKS}
		result["paced" if pause > 0 else "flat_out"] = run
	return result


## Seconds from a scene with 1024 × 1024 heights to its first step.
func terrain() -> float:
	add_terrain(1024, 0.25, func(x: float, z: float) -> float: return 0.1 * sin(x) * sin(z))
	await physics_frame
	await physics_frame
	var start: int = Time.get_ticks_usec()
	await steps(add_cart(), 1)
	return (Time.get_ticks_usec() - start) / 1e6


# The main thread's CPU time, or NAN if the system does not report it.
func _cpu_usec() -> float:
	var file: FileAccess = FileAccess.open("/proc/self/schedstat", FileAccess.READ)
	return file.get_line().get_slice(" ", 0).to_float() / 1000.0 if file != null else NAN


class Clock:
	extends Node

	var usec: int

	func _physics_process(_delta: float) -> void:
		usec = Time.get_ticks_usec()
