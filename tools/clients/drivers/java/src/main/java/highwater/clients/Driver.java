package highwater.clients;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.ApiKeys;

/** The driver for the Java client. tools/clients/README.md has its interface. */
public final class Driver {
    private Driver() {
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Map<String, String> options = Arrays.stream(args).skip(2).map(option -> option.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Logger.getLogger("").setLevel(Level.WARNING);
        warmUp();
        System.out.println("ready");
        String brokers = input.readLine().split("=")[1];
        var job = new Job(options, brokers, CompletableFuture.supplyAsync(() -> input.lines().count()));
        switch (args[1]) {
            case "produce" -> produce(job);
            case "consume" -> consume(job);
            case "copy" -> copy(job);
            default -> throw new IllegalArgumentException("no such role: " + args[1]);
        }
    }

    /** Loading these takes seconds on a busy machine, which would make the first records late. */
    private static void warmUp() {
        ProducerConfig.configNames();
        ConsumerConfig.configNames();
        for (ApiKeys api : ApiKeys.clientApis()) {
            api.messageType.newRequest();
            api.messageType.newResponse();
        }
        ManagementFactory.getPlatformMBeanServer();
    }

    private static void produce(Job job) throws InterruptedException {
        long began = System.nanoTime();
        try (var producer = job.producer(job.get("acks") == null ? Map.of() : Map.of("acks", job.get("acks")))) {
            for (long index = 0; index < job.number("records"); index++) {
                long due = began + TimeUnit.SECONDS.toNanos(index) / job.number("rate");
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                String value = Long.toString(job.number("first") + index);
                producer.send(new ProducerRecord<>(job.get("topic"), value), (written, error) -> System.out.println(
                        error == null ? "acked " + value : "failed " + value + " " + error.getClass().getSimpleName()));
            }
            producer.flush();
        }
    }

    private static ConsumerRecords<String, String> poll(Consumer<String, String> consumer) {
        var records = consumer.poll(Duration.ofMillis(200));
        records.forEach(each -> System.out.println(
                "read " + each.value() + " " + each.partition() + " " + each.offset()));
        return records;
    }

    private static void consume(Job job) {
        try (var consumer = job.consumer(Map.of())) {
            consumer.subscribe(List.of(job.get("topic")));
            while (!job.end().isDone()) {
                poll(consumer);
            }
        }
    }

    private static void copy(Job job) {
        try (var producer = job.producer(Map.of("transactional.id", job.get("transactional_id")))) {
            insist(producer::initTransactions);
            while (!job.end().isDone()) {
                try {
                    copyFromCommittedOffsets(job, producer);
                } catch (KafkaException error) {
                    System.out.println("error " + error);
                    // After a fatal error this throws too, and the driver ends.
                    insist(producer::abortTransaction);
                }
            }
        }
    }

    private static void copyFromCommittedOffsets(Job job, Producer<String, String> producer) {
        try (var consumer = job.consumer(Map.of("enable.auto.commit", "false", "isolation.level", "read_committed"))) {
            consumer.subscribe(List.of(job.get("topic")));
            while (!job.end().isDone()) {
                var records = poll(consumer);
                if (records.isEmpty()) {
                    continue;
                }
                producer.beginTransaction();
                records.forEach(each -> producer.send(new ProducerRecord<>(job.get("to"), each.value())));
                producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
                insist(producer::commitTransaction);
                records.forEach(each -> System.out.println("acked " + each.value()));
            }
        }
    }

    /** A call that has timed out may yet succeed, so it can only be repeated. */
    private static void insist(Runnable call) {
        while (true) {
            try {
                call.run();
                return;
            } catch (TimeoutException error) {
                System.out.println("error " + error);
            }
        }
    }
}
