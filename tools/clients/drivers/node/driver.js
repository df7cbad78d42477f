// The driver for kafkajs. tools/clients/README.md has its interface.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Kafka, logLevel, Partitioners } from "kafkajs";

const [, role, ...words] = process.argv.slice(2);
const options = Object.fromEntries(words.map((word) => word.split("=")));
const say = (...parts) => process.stdout.write(`${parts.join(" ")}\n`);

async function send(producer, numbers) {
  try {
    await producer.send({
      topic: options.topic,
      acks: options.acks === undefined ? undefined : Number(options.acks),
      messages: numbers.map((number) => ({ value: String(number) })),
    });
    for (const number of numbers) say("acked", number);
  } catch (error) {
    for (const number of numbers) say("failed", number, error.name, error.message);
  }
}

async function produce(kafka) {
  const began = performance.now();
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await producer.connect();
  const length = Number(options.per_send ?? 1);
  const sends = [];
  for (let index = 0; index < Number(options.records); index += length) {
    await sleep(Math.max(0, began + (1000 * index) / Number(options.rate) - performance.now()));
    const numbers = Array.from({ length }, (_, place) => Number(options.first) + index + place);
    sends.push(send(producer, numbers));
  }
  await Promise.all(sends);
  await producer.disconnect();
}

async function consume(kafka, ended) {
  const consumer = kafka.consumer({ groupId: options.group });
  consumer.on(consumer.events.CRASH, ({ payload }) => say("error", payload.error.message));
  await consumer.connect();
  await consumer.subscribe({ topic: options.topic, fromBeginning: true });
  await consumer.run({
    eachMessage: async ({ partition, message }) => {
      say("read", message.value, partition, message.offset);
    },
  });
  await ended;
  await consumer.disconnect();
}

function logToStandardError({ log }) {
  console.error(JSON.stringify(log));
}

const input = createInterface({ input: process.stdin });
const ended = once(input, "close");
say("ready");
const [line] = await once(input, "line");
const kafka = new Kafka({
  clientId: options.name,
  brokers: line.split("=")[1].split(","),
  logLevel: logLevel.INFO,
  logCreator: () => logToStandardError,
});
await { produce, consume }[role](kafka, ended);
process.exit();
