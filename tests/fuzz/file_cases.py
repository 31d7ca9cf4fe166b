"""Changed files of every kind that the program reads."""

import functools
import json

import seed_files as seeds
from call_cases import create, exercise, step, valid_scenario
from mutations import mutate_bytes, mutate_text
from saved_state_mutations import mutate_file
from target import TIMEOUT

from rodasolo import v1

SIZE = {"x": 8, "y": 8}
RECORDING = (seeds.ROOT / "tests/saved/format1/run.rec").read_bytes()
SNAPSHOT = (seeds.ROOT / "tests/saved/format1/bekker.snap").read_bytes()


def mutate_files(rng, files):
    name = rng.choice([next(iter(files)), *files])
    data = files[name]
    if name.endswith(".png") and rng.random() < 0.8:
        chunks = seeds.png_chunks(palette=b"PLTE" in data)
        index = rng.randrange(len(chunks))
        chunks[index] = (chunks[index][0], mutate_bytes(rng, chunks[index][1]))
        return files | {name: seeds.png(chunks)}
    if name.endswith(".glb") and rng.random() < 0.6:
        return files | {name: seeds.glb(mutate_text(rng, seeds.gltf()))}
    return files | {name: (mutate_bytes if b"\0" in data else mutate_text)(rng, data)}


def chunks_of(data):
    return [data[at : at + 2**20] for at in range(0, len(data) or 1, 2**20)]


def upload(target, files, **source):
    """The simulation's id, if its scenario and files are accepted."""
    target.write(files)
    parts = [
        v1.UploadFilesRequest(name="" if i else name, data=data)
        for name, whole in files.items()
        for i, data in enumerate(chunks_of(whole))
    ]
    for sent in target.call("UploadFiles", *parts):
        return create(target, scenario=source | {"upload": sent.upload})
    return None


def as_terrain(name, **options):
    return {"terrain": {"heightfield": {"file": name, "scale": 0.02} | options}}


def as_soil_map(name):
    soils = [{"value": 1, "bekker": {"preset": "snow"}}]
    return {"soil": {"bekker": {"map": {"file": name, "size": SIZE, "soils": soils}}}}


def as_body(name):
    return {"terrain": {"bodies": [{"mesh": name}]}}


def elevation_case(target, rng):
    files = mutate_files(rng, rng.choice(seeds.RASTERS))
    window = {"column": 2, "row": 1, "columns": 12, "rows": 12}
    options = rng.choice([{}, {"size": SIZE}, {"size": SIZE, "window": window, "nodata": 2}])
    exercise(target, rng, upload(target, files, scenario=as_terrain(next(iter(files)), **options)))


def soil_map_case(target, rng):
    files = mutate_files(rng, rng.choice(seeds.RASTERS))
    exercise(target, rng, upload(target, files, scenario=as_soil_map(next(iter(files)))))


def mesh_case(target, rng):
    files = mutate_files(rng, rng.choice(seeds.MESHES))
    scenario = rng.choice([as_body, as_terrain])(next(iter(files)))
    exercise(target, rng, upload(target, files, scenario=scenario))


def urdf_case(target, rng):
    files = {"a.urdf": mutate_text(rng, seeds.URDF)}
    exercise(target, rng, upload(target, files, scenario={"rovers": [{"urdf": "a.urdf"}]}))


def text_case(text_of):
    def case(target, rng):
        text = mutate_text(rng, text_of(rng))
        if rng.random() < 0.05:
            text = mutate_bytes(rng, text.decode(errors="replace").encode("utf-16"))
        files = {"a.yaml": text, "rocker.urdf": seeds.URDF}
        exercise(target, rng, upload(target, files, path="a.yaml"))

    return case


def stepped_simulation(target, rng):
    """On a terrain with a mesh and a soil with a file, at times, since a snapshot holds those."""
    scenario, files = valid_scenario(rng), seeds.MESHES[2] | seeds.RASTERS[4]
    scenario |= rng.choice([{}] * 6 + [as_body("a.stl"), as_soil_map("a.png")])
    simulation = upload(target, files, scenario=scenario)
    step(target, simulation)
    return simulation


def snapshot_case(target, rng):
    file, simulation = SNAPSHOT, stepped_simulation(target, rng)
    for taken in target.call("TakeSnapshot", v1.TakeSnapshotRequest(simulation=simulation)):
        request = v1.DownloadSnapshotRequest(snapshot=taken.info.snapshot)
        file = b"".join(part.data for part in target.call("DownloadSnapshot", request)) or file
    for attempt in range(4):
        changed = mutate_file(rng, file)
        target.write({f"{attempt}.snap": changed})
        parts = [v1.UploadSnapshotRequest(data=data) for data in chunks_of(changed)]
        for sent in target.call("UploadSnapshot", *parts):
            if attempt == 0:
                restore = {"simulation": simulation, "snapshot": sent.info.snapshot}
                target.call("RestoreSnapshot", v1.RestoreSnapshotRequest(**restore))
                step(target, simulation, 2)
            else:
                exercise(target, rng, create(target, snapshot=sent.info.snapshot))


@functools.cache
def fresh_recording(target):
    """The stored recording has more kinds of entry, but only this build's replays exactly."""
    target.write({"fresh.yaml": b"{duration: 0.1, soil: {bekker: {}}}"})
    assert target.run("run", "fresh.yaml", "--record", "fresh.rec", deadline=TIMEOUT)
    return (target.folder / "fresh.rec").read_bytes()


def recording_case(target, rng):
    target.write({"a.rec": mutate_file(rng, rng.choice([RECORDING, fresh_recording(target)]))})
    target.run("replay", "a.rec", "--csv", "a.csv")


def rig_case(target, rng):
    target.write({"a.yaml": mutate_text(rng, seeds.RIG)})
    target.run("rig", "a.yaml")


def table_case(target, rng):
    target.write({"a.yaml": seeds.RIG, "a.csv": mutate_text(rng, rng.choice(seeds.TABLES))})
    target.run("calibrate", "a.yaml", "a.csv", "--fit", "cohesion", "--tidy", "b.csv")


def check_seeds(target):
    """A seed that is rejected before any mutation would test nothing."""
    samples = [(files, as_terrain(next(iter(files)), size=SIZE)) for files in seeds.RASTERS]
    samples += [(files, as_body(next(iter(files)))) for files in seeds.MESHES]
    samples += [(seeds.RASTERS[4], as_soil_map("a.png"))]
    for files, scenario in samples:
        with target.case(None):
            target.write(files)
            request = v1.CreateSimulationRequest(scenario={"scenario": scenario})
            assert target.call("CreateSimulation", request, deadline=TIMEOUT), target.last_error
    target.write({"a.rec": fresh_recording(target), "a.yaml": seeds.RIG})
    for command in (["replay", "a.rec"], ["rig", "a.yaml"]):
        assert target.run(*command, deadline=TIMEOUT), target.last_error
    for table in seeds.TABLES:
        target.write({"a.yaml": seeds.RIG, "a.csv": table})
        fitted = target.run("calibrate", "a.yaml", "a.csv", "--fit", "cohesion", deadline=TIMEOUT)
        assert fitted, target.last_error


KINDS = {
    "yaml": (8, text_case(lambda rng: rng.choice(seeds.SCENARIOS))),
    "json": (4, text_case(lambda rng: json.dumps(valid_scenario(rng), indent=1).encode())),
    "urdf": (8, urdf_case),
    "elevation": (14, elevation_case),
    "soil_map": (3, soil_map_case),
    "mesh": (5, mesh_case),
    "snapshot": (8, snapshot_case),
    "recording": (1, recording_case),
    "rig": (0.7, rig_case),
    "table": (1, table_case),
}
