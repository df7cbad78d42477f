package highwater.clients;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** What the driver is asked to do. */
record Job(Map<String, String> options, String brokers, Future<?> end) {
    String get(String name) {
        return options.get(name);
    }

    long number(String name) {
        return Long.parseLong(get(name));
    }

    KafkaProducer<String, String> producer(Map<String, String> settings) {
        return new KafkaProducer<>(config(settings), new StringSerializer(), new StringSerializer());
    }

    KafkaConsumer<String, String> consumer(Map<String, String> settings) {
        Map<String, Object> config = config(settings);
        config.put("group.id", get("group"));
        config.put("auto.offset.reset", "earliest");
        return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    }

    private Map<String, Object> config(Map<String, String> settings) {
        Map<String, Object> config = new HashMap<>(settings);
        config.put("bootstrap.servers", brokers);
        config.put("client.id", get("name"));
        return config;
    }
}
