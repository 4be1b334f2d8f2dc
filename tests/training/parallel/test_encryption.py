"""Which addresses are refused. Connecting and looking up names are mocked out, so no packet is sent."""

import socket
from types import SimpleNamespace

import pytest

import tui_nn
from tui_nn.project import Project, allow_cluster
from tui_nn.settings import InputError
from tui_nn.training.parallel import cluster, encryption
from tui_nn.training.parallel.cluster_keys import make_keys

REMOTE = "tcp://head.invalid:8786"


@pytest.fixture(autouse=True)
def attempts(monkeypatch, tmp_path):
    """Whatever was to be connected to or looked up."""
    made = []

    def attempt(*arguments, **_):
        made.append(arguments[0])
        raise OSError("mocked out")

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv(encryption.UNENCRYPTED, raising=False)
    for name in ("rpc", "Client"):
        monkeypatch.setattr(cluster.distributed, name, attempt)
    for name in ("getaddrinfo", "gethostbyname"):
        monkeypatch.setattr(socket, name, attempt)
    monkeypatch.setattr(socket.socket, "connect", attempt)
    return made


@pytest.mark.parametrize(
    "address",
    [
        REMOTE,
        "head.invalid:8786",
        "ws://head.invalid:8786",
        "tcp://192.0.2.1:8786",
        "tcp://[2001:db8::1]:8786",
        "tcp://127.0.0.1.invalid:8786",
        "tcp://localhost.invalid:8786",
        "tls://tcp://head.invalid:8786",
        "tcp://:8786",
    ],
)
def test_a_plain_address_of_another_machine_is_refused_unasked(homes, command, attempts, address):
    assert "unencrypted" in command("train", homes, "--cluster", address, status=2).err
    with pytest.raises(InputError, match="unencrypted"):
        tui_nn.train(homes, settings={"cluster": address})
    assert attempts == []


@pytest.mark.parametrize(
    "address", ["tcp://localhost:1", "127.0.0.1:1", "tcp://[::1]:1", "tls://head.invalid:1"]
)
def test_loopback_and_tls_are_tried(homes, command, attempts, address):
    make_keys()
    command("train", homes, "--cluster", address, status=2)
    assert attempts == [address]


def test_tls_without_keys_names_the_command(homes, command, attempts):
    assert "cluster-keys" in command("train", homes, "--cluster", "tls://head.invalid:1", status=2).err
    assert attempts == []


def test_only_the_environment_lifts_the_refusal_and_for_one_address(homes, command, attempts, monkeypatch):
    project = Project.open(homes)
    project.save({"cluster": REMOTE})
    allow_cluster(project.folder, REMOTE)
    for value in ("", "1", "tcp://other.invalid:8786"):
        monkeypatch.setenv(encryption.UNENCRYPTED, value)
        assert "unencrypted" in command("train", homes, status=2).err
    assert attempts == []
    monkeypatch.setenv(encryption.UNENCRYPTED, REMOTE)
    command("train", homes, status=2)
    assert attempts == [REMOTE]


def test_a_plain_link_to_a_worker_elsewhere_is_refused():
    scheduler = SimpleNamespace(
        listeners=[SimpleNamespace(listen_address="tcp://127.0.0.1:1")],
        workers={REMOTE: None},
        security=SimpleNamespace(require_encryption=False),
    )
    client = SimpleNamespace(run_on_scheduler=lambda function: function(scheduler))
    with pytest.raises(InputError, match=REMOTE):
        encryption.check_links(client, "tcp://127.0.0.1:1")
