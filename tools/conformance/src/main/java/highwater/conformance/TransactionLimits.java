package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** What the harness cannot play of transactions, processors and tombstones. */
final class TransactionLimits {
    private TransactionLimits() { }

    static List<String> refusals(JsonNode scenario, Release release) {
        List<String> refusals = new ArrayList<>();
        List<JsonNode> deleters = scenario.findParents("tombstone_every");
        boolean usesAny = !deleters.isEmpty() || !scenario.path("processors").isEmpty()
            || scenario.findValue("transactional.id") != null;
        if (usesAny && (scenario.has("clusters") || !release.reaches("3.0"))) {
            refusals.add("cannot play transactions, processors or tombstones before Kafka 3.0, or on several clusters");
        }
        deleters.stream().filter(producer -> !hasOnePartition(producer.path("topic"), scenario)).forEach(producer ->
            refusals.add("cannot play the tombstones of " + producer.path("name").asText()
                + ": only to one topic of one partition"));
        return refusals;
    }

    /** Tombstones are counted by partition, and the application does not know which one a record will go to. */
    private static boolean hasOnePartition(JsonNode topics, JsonNode scenario) {
        String name = (topics.size() == 1 ? topics.get(0) : topics).asText();
        return !scenario.path("timeline").findValuesAsText("do").contains("add_partitions")
            && scenario.path("topics").valueStream()
                .anyMatch(topic -> topic.path("name").asText().equals(name) && topic.path("assignment").size() == 1);
    }
}
