"""What a producer loses when a leader dies with records that its followers lack.

pip install -r requirements.txt
HIGHWATER=path/to/highwater pytest
"""

from confluent_kafka import Producer


def connect(cluster, acks):
    servers = cluster.bootstrap_servers
    return Producer({"bootstrap.servers": servers, "client.id": f"acks-{acks}", "acks": acks})


def send(producer, numbers):
    for number in numbers:
        producer.produce("orders", f"order {number}")


def flush(producer):
    assert producer.flush(timeout=120) == 0


def test_acks_all_loses_nothing(cluster):
    producer = connect(cluster, acks="all")
    send(producer, range(100))
    flush(producer)

    cluster.do("cut leader(orders-0) followers(orders-0)")
    send(producer, range(100, 150))  # The leader takes these, and cannot acknowledge them.
    cluster.do("wait 500ms")
    cluster.do("crash leader(orders-0)")
    send(producer, range(150, 200))
    flush(producer)

    result = cluster.result()
    assert result["verdict"] == "no-loss"
    assert result["records"]["acked"] == 200


def test_acks_1_loses_what_only_the_leader_had(cluster):
    careful = connect(cluster, acks="all")
    send(careful, range(100))
    flush(careful)

    producer = connect(cluster, acks="1")
    cluster.do("cut leader(orders-0) followers(orders-0)")
    send(producer, range(100, 150))
    flush(producer)  # The leader acknowledges these by itself.
    cluster.do("crash leader(orders-0)")
    send(producer, range(150, 200))
    flush(producer)

    result = cluster.result()
    assert result["verdict"] == "permitted-loss"
    assert result["records"]["acked"] == 200
    assert result["records"]["lost"] == 50
