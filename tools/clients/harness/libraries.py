"""Each client: how to start its driver, and what its model calls the settings of a driver."""

from dataclasses import dataclass, field

from .places import BUILD, CLIENTS

_PYTHON = (f"{BUILD}/python/bin/python", "-B", f"{CLIENTS}/drivers/python/driver.py")
_GO = (f"{BUILD}/go-driver",)
_NODE = ("node", f"{BUILD}/node/driver.js")
_JAVA = ("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "highwater.clients.Driver")
CLASSPATH = f"{BUILD}/java/driver.jar:{BUILD}/java/libs/*"
GROUP = "billing"


@dataclass(frozen=True)
class Library:
    name: str
    driver: tuple[str, ...]
    default_acks: str = "all"
    acks_key: str = "acks"
    # What comes with any acks but `all`.
    without_idempotence: dict[str, object] = field(default_factory=dict)
    consumer_config: dict[str, object] = field(
        default_factory=lambda: {"group.id": GROUP, "auto.offset.reset": "earliest"}
    )

    def producer_config(self, acks: str) -> dict[str, object]:
        if acks == self.default_acks:
            return {}
        return {self.acks_key: acks} | ({} if acks == "all" else self.without_idempotence)


MODELLED = (
    Library("java", _JAVA),
    Library("librdkafka", _PYTHON),
    Library(
        "sarama",
        _GO,
        default_acks="1",
        acks_key="Producer.RequiredAcks",
        consumer_config={"group.id": GROUP, "Consumer.Offsets.Initial": "OffsetOldest"},
    ),
    Library(
        "franz-go",
        _GO,
        acks_key="RequiredAcks",
        without_idempotence={"DisableIdempotentWrite": True},
        consumer_config={"ConsumerGroup": GROUP},
    ),
    Library(
        "kafka-go",
        _GO,
        default_acks="0",
        acks_key="RequiredAcks",
        consumer_config={"GroupID": GROUP},
    ),
    Library("kafkajs", _NODE, consumer_config={"groupId": GROUP, "fromBeginning": True}),
    Library(
        "kafka-python",
        _PYTHON,
        consumer_config={"group_id": GROUP, "auto_offset_reset": "earliest"},
    ),
)
TOOLS = (Library("console-tools", _PYTHON), Library("kcat", _PYTHON))
NAMED = {library.name: library for library in MODELLED + TOOLS}
