"""Requests of every call, with a few fields changed, and steps on whatever is accepted."""

import contextlib
import queue
import struct
from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf.json_format import ParseDict
from mutations import extreme_number, mutate, mutate_bytes
from saved_state_mutations import mutate_soil

from rodasolo import v1


def xyz(x, y, z):
    return {"x": x, "y": y, "z": z}


def custom_wheel(x, y):
    return {
        "position": xyz(x, y, -0.1),
        "parent": "rocker_l" if y > 0 else "rocker_r",
        "suspension": {"stiffness": 2000, "damping": 80, "travel": 0.1},
        "steering": {"max_angle_deg": 30},
        "grousers": {"count": 8, "height": 0.01},
        "torque_curve": [{"x": 0, "y": 1}, {"x": 20, "y": 0.2}],
        "tyre": {"along": [{"x": 0, "y": 0}, {"x": 0.1, "y": 1}]},
    }


WHEEL_POSITIONS = [(0.3, 0.25), (0.3, -0.25), (-0.3, 0.25), (-0.3, -0.25)]
CUSTOM_ROVER = {
    "chassis": {"mass": 20, "size": xyz(0.6, 0.4, 0.1)},
    "links": [
        {"name": "rocker_l", "mass": 1, "position": xyz(0, 0.25, 0), "lower": -1, "upper": 1},
        {"name": "rocker_r", "mass": 1, "position": xyz(0, -0.25, 0), "damping": 1},
        {"name": "mast", "mass": 1, "servo": {"max_speed": 1}},
    ],
    "wheels": [custom_wheel(x, y) for x, y in WHEEL_POSITIONS],
    "couplings": [{"link": "rocker_r", "follows": "rocker_l", "ratio": -1}],
    "differentials": [{"wheels": ["w0", "w1"], "lock_torque": 1}],
    "anti_roll_bars": [{"wheels": ["w2", "w3"], "stiffness": 100}],
    "height_scan": {"columns": 3, "rows": 2},
}
ROVERS = [
    CUSTOM_ROVER,
    CUSTOM_ROVER,
    *({"preset": p} for p in ("cart", "curiosity", "buggy", "tracked")),
]
MAP = {
    "rows": ["01", "10"],
    "size": {"x": 4, "y": 4},
    "soils": [{"value": 1, "bekker": {"preset": "snow"}}],
}
SOILS = [{"rigid": {}}, {"bekker": {"cell": 0.02}}, {"bekker": {"map": MAP}}, {"prototype": {}}]
SOILS += [{"hybrid": {"spacing": 0.08}}, {"hybrid": {"spacing": 0.08, "adaptive": {"slip": 0.1}}}]
BODIES = [
    {"box": xyz(1, 2, 0.05), "position": xyz(0.5, 0, 0), "velocity": xyz(0.1, 0, 0)},
    {"sphere": 0.1, "position": xyz(-0.3, 0.25, -0.07)},
    {"sphere": 1, "sensor": True},
]
TERRAINS = [
    {"plane": {"slope_deg": 5}},
    {"plane": {}, "bodies": BODIES},
    {"heightfield": {"heights": [0, 0.1, 0.2] * 3, "columns": 3, "cell": {"x": 5, "y": 5}}},
    {"generated": {"size": 12, "cell": 0.5, "craters": 2, "rocks": 3, "clear_radius": 1}},
]
COMMANDS = [
    {"speed": 0.5, "yaw_rate": 0.2},
    {"wheel_speed": 4},
    {"torque": 2, "brake": 0.1},
    {"throttle": 0.7, "steer": -0.4},
]
MOTION = {"position": xyz(0, 0, 0.2), "orientation": {"w": 1}, "linear_velocity": xyz(0.2, 0, 0)}


def valid_scenario(rng, rovers=None):
    count = rovers or rng.choice([1, 1, 1, 2])
    return {
        "terrain": rng.choice(TERRAINS),
        "soil": rng.choice(SOILS),
        "rovers": [
            rng.choice(ROVERS) | {"start": {"y": 2.5 * i}, "commands": [rng.choice(COMMANDS)]}
            for i in range(count)
        ],
    }


def ground_at(x, y):
    return {"point": xyz(x, y, 0), "normal": xyz(0, 0, 1)}


def valid_query(simulation, step):
    wheels = [
        MOTION
        | {"id": i, "position": xyz(x, y, 0.09), "angular_velocity": xyz(0, 3, 0)}
        | {"radius": 0.1, "width": 0.08, "carried_mass": 3, "ground": ground_at(x, y)}
        for i, (x, y) in enumerate(WHEEL_POSITIONS)
    ]
    return v1.QueryWheelContactRequest(simulation=simulation, step=step, dt=1 / 60, wheels=wheels)


def maybe_mutate(rng, message):
    return mutate(rng, message) if rng.random() < 0.5 else message


def create(target, **request):
    """The simulation's id, if it is accepted."""
    for made in target.call("CreateSimulation", v1.CreateSimulationRequest(**request)):
        return made.info.simulation
    return None


def step(target, simulation, steps=4):
    return target.call("Step", v1.StepRequest(simulation=simulation, steps=steps))


def exercise(target, rng, simulation):
    if simulation is None:
        return
    step(target, simulation)
    name = rng.choice(["GetDeformation", "GetScene", "GetTerrain", "Reset", "TakeSnapshot"])
    for reply in target.call(name, getattr(v1, f"{name}Request")(simulation=simulation)):
        if name == "TakeSnapshot" and (copy := create(target, snapshot=reply.info.snapshot)):
            step(target, copy, 1)


def scenario_case(target, rng):
    scenario = mutate(rng, ParseDict(valid_scenario(rng), v1.Scenario()))
    exercise(target, rng, create(target, scenario={"scenario": scenario}))


def valid_requests(rng, simulation, snapshot):
    """By method. Those that end a simulation or a snapshot are among them."""
    commands = [{"command": rng.choice(COMMANDS)}]
    change = {"chassis": MOTION, "wheels": [{"name": rng.choice(["fl", "w0"]), "spin": 2}]}
    named, saved = {"simulation": simulation}, {"snapshot": snapshot}
    fields = dict.fromkeys(["GetState", "Reset", "GetTerrain", "GetScene", "Record"], named)
    fields |= dict.fromkeys(["TakeSnapshot", "StopRecording", "DeleteSimulation"], named)
    fields |= dict.fromkeys(["DownloadSnapshot", "DeleteSnapshot", "CreateSimulation"], saved)
    fields |= {
        "ListSimulations": {},
        "ListSnapshots": {},
        "DeleteUpload": {"upload": "upload-0"},
        "UploadFiles": {"name": "maps/a.txt", "data": b"a"},
        "Step": named | {"steps": 2, "commands": commands, "request_id": "a"},
        "SendCommands": named | {"commands": commands},
        "SetState": named | {"rovers": [change]},
        "SetSoil": named | {"soil": rng.choice(SOILS)},
        "SetPacing": named | {"pacing": {"speed": 2, "paused": rng.random() < 0.5}},
        "Watch": named | {"max_rate": 100},
        "GetDeformation": named | {"since": {"version": 1}},
        "RestoreSnapshot": named | saved,
    }
    return {name: getattr(v1, f"{name}Request")(**each) for name, each in fields.items()}


def session_case(target, rng):
    simulation = create(target, scenario={"scenario": valid_scenario(rng, rovers=1)})
    taken = target.call("TakeSnapshot", v1.TakeSnapshotRequest(simulation=simulation))
    requests = valid_requests(rng, simulation, taken[0].info.snapshot if taken else "")
    weighted = ["Step", "SendCommands", "SetState", "SetSoil"]
    for name in rng.choices([*requests, *weighted * 5], k=6):
        request = mutate(rng, requests[name])
        if rng.random() < 0.05:
            request = mutate_bytes(rng, request.SerializeToString())
        if target.call(name, request, max_responses=1 if name in ("Watch", "Record") else None):
            step(target, simulation, 2)


def batch_case(target, rng):
    simulations = [create(target, scenario={"scenario": valid_scenario(rng)}) for _ in range(2)]
    shapes = {"speed": [2, 1], "brake": [2, 1], "wheels.torque": [2, 1, 1]}
    shapes |= {"wheels.steer_angle": [2, 1, 1], "joints.position": [2, 1, 1]}
    readings = ["step", "chassis.orientation", "height_scan", "wheels.slip", "joints.position"]
    for attempt in range(5):
        name = rng.choice(list(shapes))
        doubles = struct.pack("<2d", 0.1, rng.choice([0.2, extreme_number(rng, 1)]))
        request = v1.StepBatchRequest(
            simulations=filter(None, simulations),
            steps=[1, 2],
            resets=[0],
            commands=[{"name": name, "shape": shapes[name], "doubles": doubles}],
            readings=readings,
            request_id=str(attempt // 2),
        )
        for reply in target.call("StepBatch", maybe_mutate(rng, request)):
            for failure in reply.failures:
                target.check_error("StepBatch", failure.status.code, failure.status.message)


def soil_case(target, rng):
    """The server as a solver."""
    target.call("QueryWheelContact", mutate(rng, valid_query("", 0)))
    grid = {"columns": 2, "rows": 2, "cell": {"x": 9, "y": 9}, "corner": {"x": -4, "y": -4}}
    wheels = [{"id": i, "radius": 0.1, "width": 0.08} for i in range(4)]
    setup = {"gravity": 9.81, "dt": 1 / 60, "wheels": wheels, "surface": {"grid": grid}}
    parts = [v1.SetUpRequest(setup=setup | {"simulation": "a"})]
    parts += [v1.SetUpRequest(heights={"heights": [0] * 4})]
    if target.call(
        "SetUp", *([maybe_mutate(rng, p) for p in parts] if rng.random() < 0.3 else parts)
    ):
        queries = [{"query": maybe_mutate(rng, valid_query("a", i))} for i in range(4)]
        target.call("StreamWheelContact", *(v1.StreamWheelContactRequest(**q) for q in queries))
        restore_changed_soil(target, rng, "a")
        for i in (4, 5):
            target.call("QueryWheelContact", valid_query("a", i))
        target.call("GetDeformation", v1.GetDeformationRequest(simulation="a"))


def restore_changed_soil(target, rng, simulation):
    parts = target.call("SaveSoil", v1.SaveSoilRequest(simulation=simulation))
    data = mutate_soil(rng, b"".join(part.data for part in parts))
    target.call("RestoreSoil", v1.RestoreSoilRequest(simulation=simulation, data=data))


def valid_ticks(rng, simulation, step):
    body = {"chassis": MOTION, "command": rng.choice(COMMANDS)}
    hits = [{"wheel_id": i, "ground": ground_at(x, y)} for i, (x, y) in enumerate(WHEEL_POSITIONS)]
    resolved = valid_query(simulation, step)
    resolved.resolve.CopyFrom(v1.BodyTick(**body))
    rays = v1.QueryChassisForcesRequest(
        simulation=simulation, step=step, dt=1 / 60, body=body, hits=hits
    )
    return [
        ("QueryChassisForces", rays),
        ("QueryWheelContact", resolved),
        ("QueryWheelContact", valid_query(simulation, step)),
    ]


def body_case(target, rng):
    scenario = valid_scenario(rng) | {"rovers": [rng.choice([CUSTOM_ROVER, {"preset": "cart"}])]}
    request = v1.OpenBodyRequest(scenario={"scenario": scenario}, probe_terrain=rng.random() < 0.5)
    for body in target.call("OpenBody", mutate(rng, request) if rng.random() < 0.2 else request):
        query_kind = rng.randrange(3)
        for i in range(7):
            name, tick = valid_ticks(rng, body.simulation, i)[query_kind]
            target.call(name, maybe_mutate(rng, tick))
            if i == 4:
                restore_changed_soil(target, rng, body.simulation)


def valid_reply(rng, call):
    """What a solver that has dialled in says to the server's call."""
    kind = call.WhichOneof("kind")
    response = {"normal": {"stiffness": 1e4, "damping": 50}, "traction": {"max_force": 20}}
    soft = {"force": xyz(1, 0, 30), "sinkage": 0.01, "response": response}
    contacts = [
        {"wheel_id": wheel.id} | rng.choice([soft, soft, {"rigid": wheel.ground}])
        for wheel in call.query.wheels
    ]
    replies = {
        "query": {"contacts": contacts},
        "set_up": {"traits": {"memory": rng.choice([1, 2, 3]), "max_dt": 0.1}},
        "save_soil": {"data": b"soil"},
        "get_deformation": {"mark": {"version": 1}, "patches": [{}], "particles": [{}]},
    }
    reply = v1.AttachSolverRequest(call=call.call, **{kind: replies.get(kind, {})})
    if rng.random() < 0.3:
        getattr(reply, kind).CopyFrom(mutate(rng, getattr(reply, kind)))
    return mutate(rng, reply) if rng.random() < 0.02 else reply


def solver_case(target, rng):
    """A solver that dials in, and whose answers are changed."""
    replies = queue.Queue()
    replies.put(v1.AttachSolverRequest(hello={"name": "fuzz"}))
    calls = target.open("AttachSolver", iter(replies.get, None), deadline=60)
    solver_rng = type(rng)(rng.random())

    def answer():
        with contextlib.suppress(grpc.RpcError):
            for call in map(v1.AttachSolverResponse.FromString, calls):
                if call.call and not call.more:
                    replies.put(valid_reply(solver_rng, call))

    with ThreadPoolExecutor(1) as pool:
        answering = pool.submit(answer)
        try:
            fallback = rng.choice([{}, {"fallback": {"bekker": {}}}])
            soil = {"remote": {"name": "fuzz", "timeout": 0.5, "connect_timeout": 0.5} | fallback}
            scenario = valid_scenario(rng, rovers=1) | {"soil": soil}
            exercise(target, rng, create(target, scenario={"scenario": scenario}))
        finally:
            calls.cancel()
            replies.put(None)
        answering.result()


# Each has its weight in the draw.
KINDS = {
    "scenario": (24, scenario_case),
    "session": (8, session_case),
    "batch": (3, batch_case),
    "soil": (8, soil_case),
    "body": (8, body_case),
    "solver": (5, solver_case),
}
