"""The hosts are as separate as the other tests take them to be."""

import sys

from tests.cluster.network import DATA


def test_a_file_on_one_host_is_on_no_other(network):
    one, other = network.add_host("one"), network.add_host("other")
    assert one.run("sh", "-c", "hostname | tee name ~/name $TMPDIR/name").stdout == "one\n"
    assert [(folder / "name").read_text() for folder in (one.data, one.home, one.temporary)] == ["one\n"] * 3
    assert other.run("find", DATA.parent, network.root, "-type", "f").stdout == ""


def test_a_host_reaches_the_others_unless_it_is_cut_off_and_has_no_route_out(network, bucket):
    host = network.add_host("client")
    connect = [sys.executable, "-c", "import socket; socket.create_connection(('store', 9000), 2)"]
    with host.cut_off():
        assert host.run(*connect).returncode == 1
    assert host.run(*connect).returncode == 0
    assert [line.split()[0] for line in host.run("ip", "route").stdout.splitlines()] == ["10.77.0.0/24"]
