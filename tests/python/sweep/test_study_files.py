"""What a study's file means. Nothing is run here."""

import math
import statistics

import pytest
import yaml
from pytest import approx

import rodasolo
from rodasolo.sweep import load_study


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text):
        (tmp_path / "study.yaml").write_text(text)
        return load_study("study.yaml")

    return load


def column(study, name):
    return [study.values(case)[name] for case in range(len(study))]


def test_a_grid_is_every_combination_and_its_ranges_end_where_they_say(study):
    grid = study("grid:\n  gravity: [moon, 9.81]\n  duration: {from: 0.1, to: 0.3, step: 0.1}\n")
    assert column(grid, "gravity") == ["moon"] * 3 + ["9.81"] * 3
    assert column(grid, "duration") == [0.1, 0.2, 0.3] * 2
    assert column(study("grid: {rate: {from: 90, to: 30, count: 4}}"), "rate") == [90, 70, 50, 30]
    assert column(study("grid: {rate: [1e2, 010, 1_000]}"), "rate") == [100, 10, 1000]


def test_any_key_reaches_the_server_and_all_else_stays(study, server, tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/two.yaml").write_text(
        "terrain: {bodies: [{box: [1, 2, 3], position: [9, 0, 0]}]}\n"
        "rovers:\n"
        "  - {name: 'no', commands: &drive [{time: 0, speed: 1}, {time: 2, speed: 1}]}\n"
        "  - {<<: {preset: viper, name: lost}, name: '007', start: {y: 5}, commands: *drive}\n"
    )
    case = study("""
scenario: base/two.yaml
grid:
  terrain.bodies[0].box[1]: [5]
  terrain.bodies[0].position.z: [1]
  rovers[no].commands[1].speed: [0.25]
  rovers[1].wheels[rl].radius: [0.3]
  rovers[*].start.headingDeg: [30]
  soil.bekker.cohesion: [77]
  soil: [{bekker: {preset: snow}}]
""").scenario(0)
    got = server.create(case).scenario
    radius = server.create({"rovers": [{"preset": "viper"}]}).scenario.rovers[0].wheels[0].radius
    (box,), (cart, viper) = got.terrain.bodies, got.rovers
    assert (rodasolo.Vec3.of(box.box), rodasolo.Vec3.of(box.position)) == ((1, 5, 3), (9, 0, 1))
    assert [each.speed for each in (*cart.commands, *viper.commands)] == [1, 0.25, 1, 1]
    assert [wheel.radius for wheel in viper.wheels] == [radius, radius, 0.3, radius]
    assert [(each.name, each.start.heading_deg) for each in got.rovers] == [("no", 30), ("007", 30)]
    assert (got.soil.bekker.preset, got.soil.bekker.cohesion) == ("snow", 77)


def test_draws_follow_their_distributions_and_are_independent(study):
    drawn = study("""
samples: 4000
random:
  gravity: {uniform: [2, 4]}
  rate: {log_uniform: [10, 1000]}
  duration: {normal: [10, 2], min: 10}
  solver.substeps: {integers: [1, 4]}
  coupling: {choice: [implicit, implicit, explicit]}
""")
    rows = [drawn.values(case) for case in range(4000)]
    gravity, rate, duration, substeps, coupling = zip(
        *(list(row.values())[2:] for row in rows), strict=True
    )
    half_normal = statistics.NormalDist(10, 2)
    for shares in (
        [(g - 2) / 2 for g in gravity],
        [math.log10(r / 10) / 2 for r in rate],
        [2 * half_normal.cdf(d) - 1 for d in duration],
    ):  # Kolmogorov and Smirnov's bound at 0.1%.
        assert max(abs(s - n / 4000) for n, s in enumerate(sorted(shares))) < 1.95 / 4000**0.5
    assert [substeps.count(n) for n in (1, 2, 3, 4)] == approx([1000] * 4, abs=100)
    assert coupling.count("explicit") == approx(4000 / 3, abs=100)
    assert abs(statistics.correlation(gravity, duration)) < 0.05


def test_a_draw_depends_on_its_seed_key_and_sample_alone(study):
    gravity = "  gravity: {uniform: [1, 9]}\n"
    alone = column(study(f"samples: 5\nrandom:\n{gravity}"), "gravity")
    crowded = study(
        f"samples: 9\ngrid: {{rate: [30, 60]}}\nrandom:\n  duration: {{normal: [5, 1]}}\n{gravity}"
    )
    assert column(crowded, "gravity")[:10] == [value for value in alone for _ in range(2)]
    assert float(yaml.safe_load(crowded.scenario(4))["gravity"]) == alone[2]
    assert not set(column(study(f"seed: 1\nsamples: 5\nrandom:\n{gravity}"), "gravity")) & set(
        alone
    )


@pytest.mark.parametrize(
    ("text", "line", "names"),
    [
        ("\ngird: {}", 2, ["gird", "grid"]),
        ("grid:\n  gravty: [1]", 2, ["gravty", "gravity"]),
        ("grid:\n  terrain.plane.slope: [1]", 2, ["terrain.plane", "slope_deg"]),
        ("grid:\n  soil:\n    - bekker: {}\n    - beker: {}", 4, ["beker", "soil"]),
        ("scenario:\n  rovers:\n    - chasis: {}", 3, ["chasis", "rovers[0]"]),
        ("grid:\n  rovers.name: [a]", 2, ["rovers[0]"]),
        ("grid:\n  rate.x: [1]", 2, ["rate", '"x"']),
        ("grid:\n  rate[0]: [1]", 2, ["rate", "[0]"]),
        ("grid:\n  rate..x: [1]", 2, ["rate"]),
        ("grid: {rovers[0].name: [a]}", 1, ["quotes"]),
        ("grid:\n\trate: [1]", 2, ["tabs"]),
        ("grid:\n  rate: [1]\n  rate: [2]", 3, ["rate", "study.yaml:2"]),
        ("grid:\n  rate: 60", 2, ["rate"]),
        ("grid:\n  rate: []", 2, ["rate"]),
        ("grid:\n  gravity: [1,62, 9,81]", 2, ["1,62"]),
        ("grid:\n  rate: {from: 1, to: 5, step: -1}", 2, ["rate", "step"]),
        ("grid:\n  rate: {from: 1, to: 5}", 2, ["rate", "step", "count"]),
        ("grid:\n  rate: {from: 1, to: 5, step: 1e-9}", 2, ["rate", "10,000,000"]),
        ("grid:\n  coupling: {from: 1, to: 5, step: 1}", 2, ["coupling"]),
        ("grid:\n  status: {variants: {a: }}", 2, ["status"]),
        ("grid:\n  rate: [1]\n  a:\n    variants:\n      b: {rate: 2}", 5, ["rate"]),
        ("grid:\n  terrain.heightfield.file: [no.tif]", 2, ["no.tif"]),
        ("random:\n  rate: {uniform: [1, 2]}", 1, ["samples"]),
        ("random:\n  rate: {unifrom: [1, 2]}", 2, ["unifrom", "uniform"]),
        ("random:\n  rate: {uniform: [2, 1]}", 2, ["uniform"]),
        ("random:\n  rate: {normal: [2]}", 2, ["normal"]),
        ("random:\n  rate: {normal: [2, 1], min: 50}", 2, ["normal", "min"]),
        ("random:\n  rate: {uniform: [1, 2 Hz]}", 2, ["uniform", "2 Hz"]),
        ("random:\n  terrain.generated.seed: {uniform: [1, 9]}", 2, ["seed", "integers"]),
        ("grid: {rate: [1]}\nstop_on: [stuk]", 2, ["stop_on", "stuck"]),
        ("grid: {rate: [1]}\nplot: slip", 2, ["plot", "_slip"]),
        ("rate: 60", 1, ["rate", "scenario:"]),
        ("", 1, ["grid", "random"]),
        ("grid: &a {rate: *a}", None, ["alias"]),
        ("grid:\n  rovers[1].name: [a]", 2, ["rovers[1].name"]),
        ("grid:\n  rovers[0].wheels[2].mass: [1]", 2, ["wheels[NAME]"]),
        ("grid:\n  rovers[0].chassis.size.x: [1]", 2, ["rovers[0].chassis.size.x"]),
    ],
)
def test_a_mistake_is_refused_with_its_file_line_and_key(study, text, line, names):
    with pytest.raises(rodasolo.RodasoloError) as caught:
        study(text).scenario(0)
    location, _, message = str(caught.value).partition(": ")
    assert location == (f"study.yaml:{line}" if line else "study.yaml")
    assert [name for name in names if name not in message] == []


def test_a_mistake_in_the_scenarios_own_file_names_that_file(study, tmp_path):
    (tmp_path / "base.yaml").write_text("rate: 60\nsoil:\n  bekker: {cohesoin: 1}\n")
    with pytest.raises(rodasolo.InvalidInputError, match=r"^base.yaml:3: .*cohesion"):
        study("scenario: base.yaml\ngrid: {rate: [1]}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_study_saved_on_windows_is_the_same_study(study, tmp_path, encoding):
    text = "grid:\n  terrain.plane.slope_deg: [-5]  # 5°\n  rovers[0].name: [Zoé]\n"
    (tmp_path / "other.yaml").write_text(text, encoding, newline="\r\n")
    assert load_study("other.yaml").scenario(0) == study(text).scenario(0)


@pytest.mark.parametrize(
    ("line", "character"),
    [
        ("\xa0\xa0rate: [30]", "no-break space"),
        ("  rate:\xa0[30]", "no-break space"),
        ("  rovers[0].name: [“scout”]", "quotation mark"),
        ("  terrain.plane.slope_deg: [−5]", "minus sign"),
    ],
)
def test_a_word_processors_character_is_refused_by_name(study, line, character):
    with pytest.raises(rodasolo.InvalidInputError, match=rf"^study\.yaml:2: .*{character}"):
        study(f"grid:\n{line}\n")
