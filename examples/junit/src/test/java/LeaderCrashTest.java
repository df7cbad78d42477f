import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a producer loses when a leader dies with records that its followers lack.
 *
 * <pre>HIGHWATER=/path/to/highwater mvn test</pre>
 */
class LeaderCrashTest {
    @TempDir
    Path folder;

    @Test
    void acksAllLosesNothing() throws Exception {
        try (var cluster = new Cluster(folder); var producer = connect(cluster, "all")) {
            send(producer, 0, 100);
            producer.flush();

            cluster.run("cut leader(orders-0) followers(orders-0)");
            send(producer, 100, 150); // The leader takes these, and cannot acknowledge them.
            cluster.run("wait 500ms");
            cluster.run("crash leader(orders-0)");
            send(producer, 150, 200);
            producer.flush();

            var result = cluster.result();
            assertEquals("no-loss", result.get("verdict").asText());
            assertEquals(200, result.at("/records/acked").asInt());
        }
    }

    @Test
    void acks1LosesWhatOnlyTheLeaderHad() throws Exception {
        try (var cluster = new Cluster(folder); var producer = connect(cluster, "1")) {
            try (var careful = connect(cluster, "all")) {
                send(careful, 0, 100);
            }

            cluster.run("cut leader(orders-0) followers(orders-0)");
            send(producer, 100, 150);
            producer.flush(); // The leader acknowledges these by itself.
            cluster.run("crash leader(orders-0)");
            send(producer, 150, 200);
            producer.flush();

            var result = cluster.result();
            assertEquals("permitted-loss", result.get("verdict").asText());
            assertEquals(200, result.at("/records/acked").asInt());
            assertEquals(50, result.at("/records/lost").asInt());
        }
    }

    private static Producer<String, String> connect(Cluster cluster, String acks) {
        return new KafkaProducer<>(Map.of("bootstrap.servers", cluster.bootstrapServers(), "acks", acks),
                new StringSerializer(), new StringSerializer());
    }

    private static void send(Producer<String, String> producer, int first, int end) {
        for (int number = first; number < end; number++) {
            producer.send(new ProducerRecord<>("orders", "order " + number));
        }
    }
}
