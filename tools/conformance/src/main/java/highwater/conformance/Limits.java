package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the harness cannot imitate: it refuses faults and settings, and only remarks on hardware. */
final class Limits {
    private static final Set<String> ACTIONS =
        Stream.of(Scenario.Action.values()).map(Scenario.Action::word).collect(Collectors.toSet());
    private static final Set<String> CONDITION_FIELDS = Set.of(
        "partition", "replicas", "leader", "leader_epoch", "partition_epoch", "isr", "elr", "last_known_elr",
        "node", "state");

    /** Keys that place a node, or that would move or remove the files that the harness reads. */
    private static final Pattern RESERVED_KEY = Pattern.compile(
        "(node|broker)\\.id|process\\.roles|(advertised\\.)?listeners|.*\\.listener\\.names?|bootstrap\\.servers"
            + "|controller\\.quorum\\.(voters|bootstrap\\.servers)|(metadata\\.)?log\\.dirs?|(log\\.)?preallocate"
            + "|metadata\\.log\\.segment\\..*|zookeeper\\.(connect|metadata\\.migration\\.enable)"
            + "|data(Log)?Dir|clientPort(Address)?|server\\.\\d+|peerType|dynamicConfigFile");

    private static final Map<String, String> DEFAULT_HARDWARE = new TreeMap<>(Map.of(
        "network/latency", "250us", "network/jitter", "50us", "network/bandwidth", "1GB/s",
        "network/cross_rack_latency", "1ms", "disk/fsync", "2ms", "disk/bandwidth", "200MB/s",
        "disk/page_cache", "4GiB", "service_time/network", "10us", "service_time/io", "40us"));

    private Limits() { }

    static List<String> refusals(JsonNode scenario) {
        List<String> refusals = new ArrayList<>();
        Release release = new Release(scenario.at("/clusters/0/kafka").asText(scenario.path("kafka").asText()));
        refuseFixes(scenario, release, refusals);
        refuseWhatIsTooOld(scenario, release, refusals);
        if (usesZooKeeper(scenario)) {
            refuseWithZooKeeper(scenario, refusals);
        }
        refusals.addAll(MirrorLimits.refusals(scenario));
        refusals.addAll(OperationLimits.refusals(scenario));
        refusals.addAll(TransactionLimits.refusals(scenario, release));
        List<JsonNode> compactable = scenario.path("topics").valueStream()
            .filter(topic -> isOutsideLedger(topic.path("name").asText(), scenario)
                || !scenario.has("clusters") && release.reaches("3.0"))
            .map(topic -> topic.path("config")).toList();
        scenario.findValues("config")
            .forEach(config -> refuseConfig(config, compactable.stream().anyMatch(each -> each == config), refusals));
        for (JsonNode client : scenario.findParents("library")) {
            if (!client.get("library").asText().equals("java") || client.has("version")) {
                refusals.add("cannot play " + client.path("name").asText() + ": only that release's Java client");
            }
        }
        JsonNode timeline = scenario.path("timeline");
        for (int index = 0; index < timeline.size(); index++) {
            String place = "/timeline/" + index + ": cannot play ";
            unplayable(timeline.get(index)).forEach(what -> refusals.add(place + what));
            OperationLimits.unplayable(timeline.get(index), scenario).forEach(what -> refusals.add(place + what));
        }
        return refusals;
    }

    static List<String> caveats(JsonNode scenario) {
        List<String> caveats = new ArrayList<>();
        clusterPaths(scenario).forEach(cluster -> DEFAULT_HARDWARE.forEach((field, usual) -> {
            String given = scenario.at(cluster + field).asText();
            if (!given.equals(usual)) {
                caveats.add(cluster + field + " is " + given + ", which was not imitated");
            }
        }));
        for (JsonNode producer : scenario.path("producers")) {
            RecordId longest = new RecordId(producer.get("name").asText(), Integer.MAX_VALUE);
            if (longest.toValue(new byte[0]).length > Quantities.size(producer.get("record_size").asText())) {
                caveats.add("records of " + longest.producer() + " may exceed record_size, to hold their names");
            }
        }
        return caveats;
    }

    static List<String> clusterPaths(JsonNode scenario) {
        return scenario.has("clusters")
            ? IntStream.range(0, scenario.get("clusters").size()).mapToObj(index -> "/clusters/" + index + "/").toList()
            : List.of("/cluster/");
    }

    private static boolean isOutsideLedger(String topic, JsonNode scenario) {
        return topic.equals(Scenario.OFFSETS_TOPIC)
            || !scenario.path("mirrors").isEmpty() && Mirror.keepsForItself(topic);
    }

    private static boolean usesZooKeeper(JsonNode scenario) {
        return scenario.at("/cluster/mode").asText().equals("zookeeper");
    }

    /** Of all the fixes, real Kafka has a switch for one. */
    private static void refuseFixes(JsonNode scenario, Release release, List<String> refusals) {
        scenario.path("with").forEach(fix -> refusals.add("cannot switch on " + fix));
        scenario.path("without").valueStream()
            .filter(fix -> !release.reaches("4.0") || !fix.asText().equals("KIP-966"))
            .forEach(fix -> refusals.add("cannot switch off " + fix));
    }

    private static void refuseWhatIsTooOld(JsonNode scenario, Release release, List<String> refusals) {
        if (!usesZooKeeper(scenario) && !release.reaches("3.0")) {
            refusals.add("cannot read the metadata log of Kafka " + release.name());
        }
        if (!release.reaches("2.0") && !scenario.path("consumers").isEmpty()) {
            refusals.add("cannot play consumers before Kafka 2.0");
        }
        if (!release.answersAdmin()) {
            AdminCalls.ACTIONS.stream().map(Scenario.Action::word)
                .filter(scenario.path("timeline").findValuesAsText("do")::contains)
                .forEach(action -> refusals.add("cannot play \"" + action + "\" before Kafka 2.1"));
        }
    }

    private static void refuseWithZooKeeper(JsonNode scenario, List<String> refusals) {
        JsonNode ensemble = scenario.path("cluster").path("zookeepers");
        if (ensemble.isEmpty()) {
            refusals.add("cannot play \"zookeepers\": " + ensemble + ", only dedicated servers");
        }
        if (scenario.findValuesAsText("group.protocol").stream().anyMatch("consumer"::equalsIgnoreCase)) {
            refusals.add("cannot play group.protocol=consumer in ZooKeeper mode");
        }
    }

    private static void refuseConfig(JsonNode config, boolean mayCompact, List<String> refusals) {
        config.forEachEntry((key, value) -> {
            if (RESERVED_KEY.matcher(key).matches()) {
                refusals.add("cannot set " + key);
            } else if (!mayCompact && key.endsWith("cleanup.policy") && value.asText().contains("compact")) {
                refusals.add("cannot set " + key + "=" + value.asText()
                    + ", except in the topics of a single cluster of Kafka 3.0 or later");
            }
        });
    }

    private static List<String> unplayable(JsonNode step) {
        List<String> parts = new ArrayList<>();
        if (step.has("do") && !ACTIONS.contains(step.get("do").asText())) {
            parts.add("the action " + step.get("do"));
        }
        if (step.path("lose").asText().equals("random")) {
            parts.add("\"lose\": \"random\"");
        }
        step.path("when").propertyStream()
            .map(Map.Entry::getKey)
            .filter(field -> !CONDITION_FIELDS.contains(field) && !field.equals("from") && !field.equals("to"))
            .forEach(field -> parts.add("\"when\" on \"" + field + "\""));
        return parts;
    }
}
