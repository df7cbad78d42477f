package highwater.conformance;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;

/** One call of IncrementalAlterConfigs. */
final class ConfigChanges {
    /** The default of every broker. */
    static final ConfigResource CLUSTER = new ConfigResource(ConfigResource.Type.BROKER, "");

    private final Map<ConfigResource, Collection<AlterConfigOp>> changes = new LinkedHashMap<>();

    static ConfigResource topic(String name) {
        return new ConfigResource(ConfigResource.Type.TOPIC, name);
    }

    static ConfigResource broker(int id) {
        return new ConfigResource(ConfigResource.Type.BROKER, Integer.toString(id));
    }

    static ConfigChanges of(Scenario.Step step) {
        ConfigResource brokers = step.broker() == null ? CLUSTER : broker(step.broker());
        ConfigResource resource = step.topicName() == null ? brokers : topic(step.topicName());
        ConfigChanges changes = new ConfigChanges();
        step.config().forEach((key, value) -> changes.set(resource, key, value));
        step.delete().forEach(key -> changes.delete(resource, key));
        return changes;
    }

    void set(ConfigResource resource, String key, String value) {
        add(resource, new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET));
    }

    void delete(ConfigResource resource, String key) {
        add(resource, new AlterConfigOp(new ConfigEntry(key, null), AlterConfigOp.OpType.DELETE));
    }

    CompletableFuture<Void> send(Admin admin) {
        Map<ConfigResource, KafkaFuture<Void>> answers = admin.incrementalAlterConfigs(changes).values();
        return AdminCalls.inOrder(changes.keySet().stream().map(answers::get));
    }

    private void add(ConfigResource resource, AlterConfigOp change) {
        changes.computeIfAbsent(resource, unused -> new ArrayList<>()).add(change);
    }
}
