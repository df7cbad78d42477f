"""librdkafka, through confluent-kafka."""

from collections.abc import Callable
from functools import partial
from typing import Any

from confluent_kafka import Consumer, KafkaError, KafkaException, Message, Producer
from job import Job, say


def _config(job: Job) -> dict[str, Any]:
    return {"bootstrap.servers": job.brokers, "client.id": job["name"]}


def _report(number: int, error: KafkaError | None, _message: Message) -> None:
    if error:
        say("failed", number, error.name())
    else:
        say("acked", number)


def produce(job: Job) -> None:
    acks = {"acks": job["acks"]} if "acks" in job.options else {}
    producer = Producer(_config(job) | acks)
    for number in job.numbers(producer.poll):
        try:
            producer.produce(job["topic"], str(number), on_delivery=partial(_report, number))
        except KafkaException as refusal:
            say("failed", number, refusal.args[0].name())
    producer.flush()


def _subscribe(job: Job, config: dict[str, Any]) -> Consumer:
    group = {"group.id": job["group"], "auto.offset.reset": "earliest"}
    consumer = Consumer(_config(job) | group | config)
    consumer.subscribe([job["topic"]])
    return consumer


def _poll(consumer: Consumer) -> list[Message]:
    records = []
    for message in consumer.consume(100, 0.2):
        if message.error():
            say("error", message.error())
        else:
            say("read", int(message.value() or b""), message.partition(), message.offset())
            records.append(message)
    return records


def consume(job: Job) -> None:
    consumer = _subscribe(job, {})
    while not job.ended.is_set():
        _poll(consumer)
    consumer.close()


def _insist(call: Callable[[], object]) -> None:
    while True:
        try:
            call()
            return
        except KafkaException as failure:
            if not failure.args[0].retriable():
                raise
            say("error", failure)


def _copy_once(job: Job, consumer: Consumer, producer: Producer, records: list[Message]) -> None:
    producer.begin_transaction()
    for record in records:
        producer.produce(job["to"], record.value())
    positions = consumer.position(consumer.assignment())
    group = consumer.consumer_group_metadata()
    _insist(lambda: producer.send_offsets_to_transaction(positions, group))
    _insist(producer.commit_transaction)


def copy(job: Job) -> None:
    producer = Producer(_config(job) | {"transactional.id": job["transactional_id"]})
    _insist(producer.init_transactions)
    manual = {"enable.auto.commit": False}
    consumer = _subscribe(job, manual)
    while not job.ended.is_set():
        if not (records := _poll(consumer)):
            continue
        try:
            _copy_once(job, consumer, producer, records)
        except KafkaException as failure:
            if not failure.args[0].txn_requires_abort():
                raise
            say("error", failure)
            _insist(producer.abort_transaction)
            # A new member starts from the committed offsets.
            consumer.close()
            consumer = _subscribe(job, manual)
        else:
            for record in records:
                say("acked", int(record.value() or b""))
    consumer.close()
