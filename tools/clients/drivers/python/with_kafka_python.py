"""kafka-python."""

from job import Job, say
from kafka.errors import KafkaError

from kafka import KafkaConsumer, KafkaProducer


def _send(producer: KafkaProducer, topic: str, number: int) -> None:
    def fail(error: Exception) -> None:
        say("failed", number, type(error).__name__)

    try:
        future = producer.send(topic, str(number).encode())
    except KafkaError as error:
        fail(error)
    else:
        future.add_callback(lambda _: say("acked", number)).add_errback(fail)


def produce(job: Job) -> None:
    acks = {"acks": int(job["acks"])} if "acks" in job.options else {}
    producer = KafkaProducer(
        bootstrap_servers=job.brokers.split(","), client_id=job["name"], **acks
    )
    for number in job.numbers():
        _send(producer, job["topic"], number)
    producer.flush()
    producer.close()


def consume(job: Job) -> None:
    consumer = KafkaConsumer(
        job["topic"],
        bootstrap_servers=job.brokers.split(","),
        client_id=job["name"],
        group_id=job["group"],
        auto_offset_reset="earliest",
    )
    while not job.ended.is_set():
        try:
            for records in consumer.poll(timeout_ms=1000).values():
                for record in records:
                    say("read", int(record.value), record.partition, record.offset)
        except KafkaError as error:
            say("error", repr(error))
    consumer.close()
