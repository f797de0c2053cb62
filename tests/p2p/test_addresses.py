import ifaddr
import pytest

from paizhuo.p2p import TableError
from paizhuo.p2p.mesh.addresses import EVERYWHERE, may_dial, split_address
from paizhuo.p2p.net.addresses import local_hosts


@pytest.mark.parametrize(
    "typed", ["192.168.1.20:4187", " 192。168。1。20：４１８７ ", "192.168.1.20 : 4187"]
)
def test_an_address_is_read_however_it_is_typed(typed):
    assert split_address(typed) == ("192.168.1.20", 4187)


@pytest.mark.parametrize(
    "address", ["example.org:80", "224.0.0.251:5353", "0.0.0.0:1", "10.0.0.1:0"]
)
def test_a_peer_cannot_point_us_at_a_name_or_a_crowd(address):
    assert not may_dial("0.0.0.0", address)


def test_a_peer_on_loopback_stays_on_it():
    assert may_dial("0.0.0.0", "10.0.0.1:4187")
    assert not may_dial("127.0.0.1", "10.0.0.1:4187")


@pytest.mark.parametrize("host", ["adas-laptop", "ada_pc.local", "ada.local.", "a" * 63])
def test_a_host_may_be_named(host):
    assert split_address(f"{host}:4187") == (host, 4187)


@pytest.mark.parametrize("host", ["192.168..20", ".local", "a" * 64, ""])
def test_a_name_that_no_resolver_takes_is_not_an_address(host):
    with pytest.raises(TableError, match="address-form"):
        split_address(f"{host}:4187")


@pytest.mark.parametrize("wifi", ["192.168.1.20", "10.4.0.17", "172.20.10.3"])
def test_the_wifi_comes_before_a_laptops_own_networks(wifi, monkeypatch):
    others = {
        "loopback": ("127.0.0.1", 8),
        "unplugged": ("169.254.7.9", 255),
        "VirtualBox": ("192.168.56.1", 24),
        "Docker": ("172.17.0.1", 16),
        "Tailscale": ("100.101.2.3", 32),
    }
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(*ip, name), ifaddr.IP(("fe80::1", 0, 1), 64, name)])
        for name, ip in (others | {"Wi-Fi": (wifi, 24)}).items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    hosts = local_hosts(EVERYWHERE)
    assert (hosts[0], hosts[-1], len(hosts)) == (wifi, "169.254.7.9", 5)
