"""The pod's containers, started and stopped in a kubelet's order; and an API server's verdict."""

import contextlib
import json
import shutil
import subprocess
from urllib.error import URLError
from urllib.request import urlopen

import pytest
import yaml
from containers import WAIT_TIMEOUT, Container, output, volume
from support import ROOT, eventually

import rodasolo

MANIFESTS = ROOT / "deploy" / "kubernetes"
POD = yaml.safe_load((MANIFESTS / "statefulset.yaml").read_text())["spec"]["template"]["spec"]
TOKEN = "of-this-test"


def passes(probe, container, spec, address):
    if "exec" in probe:
        return container.passes(*probe["exec"]["command"])
    ports = {port["name"]: port["containerPort"] for port in spec["ports"]}
    get = probe["httpGet"]
    with (
        contextlib.suppress(URLError),
        urlopen(f"http://{address}:{ports[get['port']]}{get['path']}"),
    ):
        return True
    return False


@contextlib.contextmanager
def running(spec, volumes, address):
    with Container(
        spec["image"],
        environment={variable["name"]: variable["value"] for variable in spec["env"]},
        volumes=[
            f"{volumes[mount['name']]}:{mount['mountPath']}" for mount in spec["volumeMounts"]
        ],
    ) as container:
        container.start(spec.get("command"), spec.get("args"))
        probes = [probe for key, probe in spec.items() if key.endswith("Probe")]
        container.wait_until(lambda: all(passes(p, container, spec, address) for p in probes))
        yield container
        assert container.stop() == 0
        assert not container.written()


@contextlib.contextmanager
def pod(volumes, address):
    with (
        running(*POD["initContainers"], volumes, address),
        running(*POD["containers"], volumes, address),
        rodasolo.connect(f"{address}:50051", token=TOKEN) as client,
    ):
        yield client


def test_a_simulation_on_the_sidecar_goes_on_after_a_restart_as_if_there_were_none(
    address, tmp_path
):
    volumes = {name: volume(tmp_path / name) for name in ("token", "home", "uploads")}
    (volumes["token"] / "token").write_text(TOKEN)
    scenario = {"soil": {"remote": {"address": "127.0.0.1:50061"}}}
    with pod(volumes, address) as server:
        with server.create(scenario) as unbroken:
            right = unbroken.step(120, speed=0.3).rovers[0]
        simulation = server.create(scenario)
        simulation.step(60, speed=0.3)
    with pod(volumes, address) as server:
        state = server.attach(simulation.id).step(60)
    assert state.step == 120
    assert state.rovers[0].chassis == right.chassis


@contextlib.contextmanager
def daemon(*command, log):
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            yield
        finally:
            process.kill()


def test_an_api_server_accepts_the_manifests_at_the_restricted_level(address, tmp_path):
    if missing := [
        tool for tool in ("etcd", "kube-apiserver", "kubectl") if not shutil.which(tool)
    ]:
        pytest.skip(f"{', '.join(missing)} not on PATH")
    key, users = tmp_path / "accounts.key", tmp_path / "users.csv"
    output("openssl", "genrsa", "-out", key, "2048")
    users.write_text(f"{TOKEN},tester,1,system:masters\n")
    api = [
        "kube-apiserver",
        "--etcd-servers=http://127.0.0.1:2379",
        "--bind-address=127.0.0.1",
        f"--advertise-address={address}",
        f"--cert-dir={tmp_path}",
        f"--token-auth-file={users}",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        "--service-account-issuer=https://127.0.0.1",
    ]
    kubectl = [
        "kubectl",
        "--kubeconfig=/dev/null",
        "--server=https://127.0.0.1:6443",
        f"--certificate-authority={tmp_path / 'apiserver.crt'}",
        f"--cache-dir={tmp_path}",
        f"--token={TOKEN}",
        "--warnings-as-errors",
    ]
    label = [
        *kubectl,
        "label",
        "namespace",
        "default",
        "pod-security.kubernetes.io/warn=restricted",
    ]
    with (
        daemon("etcd", f"--data-dir={tmp_path / 'etcd'}", log=tmp_path / "etcd.log"),
        daemon(*api, log=tmp_path / "api.log"),
    ):
        eventually(lambda: "Serving securely" in (tmp_path / "api.log").read_text(), WAIT_TIMEOUT)
        eventually(lambda: subprocess.run(label, capture_output=True).returncode == 0, WAIT_TIMEOUT)
        made = output(*kubectl, "apply", "--dry-run=server", "-o=json", "-k", MANIFESTS)
    assert [item["kind"] for item in json.loads(made)["items"]] == ["Service", "StatefulSet"]
