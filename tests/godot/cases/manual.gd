extends "test_case.gd"
## Runs the scripts of manual/, which the docs quote.

const Rover := preload("manual/rover.gd")


func _add_scripted_cart(script: GDScript) -> RodasoloVehicle:
	add_slope()
	var cart: RodasoloVehicle = add_cart()
	cart.name = "RodasoloVehicle"
	cart.get_wheels()[0].name = "FrontLeft"
	cart.get_parent().set_script(script)
	return cart


## The cart's motion under a throttle, and then under a command.
func driving() -> Dictionary:
	var cart: RodasoloVehicle = _add_scripted_cart(Rover)
	cart.get_parent().drive_by_throttle()
	await steps(cart, 30)
	var result: Dictionary = {"velocity": state_of(cart).linear_velocity}
	cart.get_parent().drive_by_command()
	await steps(cart, 90)
	result.speed = state_of(cart).linear_velocity.length()
	result.yaw_rate = state_of(cart).angular_velocity.y
	return result


## The throttle and the steering that Up and Left give.
func keys() -> Array:
	var cart: RodasoloVehicle = _add_scripted_cart(preload("manual/raycast_rover.gd"))
	cart.get_parent().set_physics_process(true)
	Input.action_press("ui_up")
	Input.action_press("ui_left")
	await steps(cart, 3)
	Input.action_release("ui_up")
	Input.action_release("ui_left")
	return [cart.throttle, cart.steer]


## The wheels' loads once the dialog has opened, and has been given the token.
func login() -> Array:
	var cart: RodasoloVehicle = _add_scripted_cart(Rover)
	var dialog: Window = add(AcceptDialog.new(), {"name": "LoginDialog"}, cart.get_parent())
	add(LineEdit.new(), {"name": "Token", "text": args.token}, dialog)
	cart.get_parent().ask_for_a_token()
	await dialog.about_to_popup
	cart.get_parent().log_in()
	await steps(cart, 60)
	return wheel_values(cart, &"normal_force")


## The server's cart at rest on the scripted soil.
func soil() -> Array:
	add_slope()
	var ground: RodasoloGround = add(preload("manual/soil.gd").new())
	var properties: Dictionary = {"rover": "cart", "ground": ground, "brake": 1.0}
	var cart: RodasoloSession = add_simulation(properties)
	await steps(cart, 120)
	return wheel_values(cart, &"sinkage")


func snapshot() -> Dictionary:
	var cart: RodasoloSession = add_simulation({"rover": "cart"})
	await steps(cart, 3)
	var body: Node = add(Rover.new())
	return await body.take_snapshot(cart)
