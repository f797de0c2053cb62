"""Each player in a network namespace of its own, on one bridge that leads nowhere else."""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux"
    or os.geteuid() != 0
    or not (shutil.which("ip") and shutil.which("nft")),
    reason="network namespaces need Linux, root, iproute2 and nftables",
)


def ip(command):
    subprocess.run(["ip", *command.split()], check=True)


class Lan:
    def __init__(self, stack, folder):
        self.stack, self.folder, self.prefix = stack, folder, f"pz{uuid.uuid4().hex[:8]}"
        self.switch = self.namespace("switch")
        ip(f"-n {self.switch} link add bridge0 type bridge mcast_snooping 0")
        ip(f"-n {self.switch} link set bridge0 up")

    def namespace(self, name):
        ip(f"netns add {self.prefix}-{name}")
        self.stack.callback(ip, f"netns delete {self.prefix}-{name}")
        ip(f"-n {self.prefix}-{name} link set lo up")
        return f"{self.prefix}-{name}"

    def machine(self, number):
        name = self.namespace(number)
        ip(f"-n {self.switch} link add port{number} type veth peer name lan netns {name}")
        ip(f"-n {self.switch} link set port{number} master bridge0 up")
        ip(f"-n {name} address add 10.77.0.{number}/24 dev lan")
        ip(f"-n {name} link set lan up")
        return name

    def start(self, machine, *arguments):
        # Inside its namespace a peer may use every interface, as it would on a real LAN.
        env = os.environ | {"PAIZHUO_HOME": str(self.folder / machine), "PAIZHUO_LISTEN": ""}
        command = ["ip", "netns", "exec", machine, sys.executable, *arguments]
        process = self.stack.enter_context(
            subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL)
        )
        self.stack.callback(process.kill)
        return process

    def paizhuo(self, machine, command):
        return self.start(machine, "-m", "paizhuo.widgets", *command.split(), "--json")

    def drop(self, machine, what):
        rules = f"table ip t {{ chain c {{ type filter hook input priority 0; {what} drop; }}; }}"
        subprocess.run(["ip", "netns", "exec", machine, "nft", rules], check=True)

    def doctor(self, machine, at=None):
        script = (
            "from paizhuo.p2p.net.doctor import examine;"
            f"print(*(f.event.code.rpartition('.')[2] for f in examine(at={at!r})))"
        )
        return self.start(machine, "-c", script)


@pytest.fixture
def lan(tmp_path):
    with ExitStack() as stack:
        yield Lan(stack, tmp_path)


def last_line(process):
    output = process.communicate(timeout=240)[0]
    assert process.returncode == 0
    return output.splitlines()[-1].decode()


def test_discovery_a_match_and_a_partition_that_heals_at_a_new_address(lan):
    first, second, third = map(lan.machine, (1, 2, 3))
    # The host has a second interface, which nobody else can reach.
    ip(f"-n {first} link add side type veth peer name side2")
    ip(f"-n {first} address add 192.168.77.1/24 dev side")
    ip(f"-n {first} link set side up")
    other_table = lan.paizhuo(second, "host five-elements --name other --auto")
    other_table.stdout.readline()
    host = lan.paizhuo(first, "host four-colours --seats 3 --hands 3 --name A --auto")
    code = json.loads(host.stdout.readline())["code"]
    guests = [lan.paizhuo(machine, f"join {code} --name B --auto") for machine in (second, third)]
    while json.loads(guests[1].stdout.readline()).get("event") != "dealt":
        pass

    ip(f"-n {lan.switch} link set port3 down")
    time.sleep(3)
    assert host.poll() is None
    ip(f"-n {third} address flush dev lan")
    ip(f"-n {third} address add 10.77.0.33/24 dev lan")
    ip(f"-n {lan.switch} link set port3 up")

    results = [json.loads(last_line(process)) for process in (host, *guests)]
    assert len({(result["head"], *result["scores"], result["cheater"]) for result in results}) == 1
    verified = json.loads(last_line(lan.paizhuo(third, f"verify {results[2]['record']}")))
    assert (verified["head"], verified["cheater"]) == (results[0]["head"], None)


def test_the_doctor_names_each_likely_cause(lan):
    host, plain, walled, deaf, isolated = map(lan.machine, range(1, 6))
    table = lan.paizhuo(host, "host five-elements --name A --auto")
    at = json.loads(table.stdout.readline())["address"]
    lan.drop(host, "ip saddr 10.77.0.3 meta l4proto tcp")
    lan.drop(deaf, "udp dport 5353")
    for port in ("port1", "port5"):
        ip(f"-n {lan.switch} link set {port} type bridge_slave isolated on")
    well = "interfaces can-host mdns-works"
    visits = {
        lan.doctor(plain, at): f"{well} reachable",
        lan.doctor(walled, at): f"{well} firewall",
        lan.doctor(deaf, at): "interfaces can-host mdns-blocked-here mdns-blocked",
        lan.doctor(isolated, at): f"{well} isolation",
        lan.doctor(plain, "10.88.0.1:4000"): f"{well} other-network",
    }
    offline = lan.doctor(lan.namespace("offline"))
    assert [last_line(visit) for visit in visits] == list(visits.values())
    assert last_line(offline).startswith("no-interface")
