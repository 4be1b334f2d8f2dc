import dask
import pytest
from distributed import Security

from tui_nn.settings import InputError
from tui_nn.training.parallel.cluster_keys import client_security, keys_file, make_keys


@pytest.fixture(autouse=True)
def _own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))


def test_keys_are_private_and_replaced_only_when_asked(command):
    assert str(keys_file()) in command("cluster-keys").err
    first = keys_file().read_bytes()
    assert keys_file().stat().st_mode & 0o777 == 0o600
    assert "--replace" in command("cluster-keys", status=2).err
    assert keys_file().read_bytes() == first

    keys_file().chmod(0o644)
    command("cluster-keys", "--replace")
    assert keys_file().read_bytes() != first
    assert keys_file().stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("damage", [lambda _: "", lambda _: "[]", lambda text: text.replace("MII", "AAA")])
def test_damaged_keys_are_named(damage):
    path = make_keys()
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=r"cluster\.yaml cannot be used"):
        client_security()


def test_without_the_file_the_certificates_of_dasks_configuration_serve():
    own = Security.temporary()
    tls = {"ca-file": own.tls_ca_file, "client.cert": own.tls_client_cert, "client.key": own.tls_client_key}
    with dask.config.set({f"distributed.comm.tls.{key}": value for key, value in tls.items()}):
        assert client_security().tls_client_key == own.tls_client_key
