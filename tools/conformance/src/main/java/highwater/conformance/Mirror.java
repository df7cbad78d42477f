package highwater.conformance;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A flow of MirrorMaker 2: which topics it copies, and under what names.
 *
 * @param starts null if it is running at time 0
 */
record Mirror(String name, String from, String to, String beside, Duration starts, Map<String, String> config) {
    static final String POLICY = "replication.policy.class";

    private static final Pattern OWN_TOPIC = Pattern.compile("(.*\\.)?heartbeats|.*\\.internal");

    Mirror {
        beside = Objects.requireNonNullElse(beside, to);
        config = Objects.requireNonNullElse(config, Map.of());
    }

    static boolean keepsForItself(String topic) {
        return OWN_TOPIC.matcher(topic).matches();
    }

    /** The topics that have the same original names as these, including those that mirrors have yet to make. */
    static List<String> namesakes(List<String> topics, Scenario destination) {
        List<String> originals = topics.stream().map(topic -> originalName(topic, destination)).toList();
        Stream<String> toCome = destination.mirrors().stream()
            .filter(mirror -> mirror.to().equals(destination.cluster().name()))
            .flatMap(mirror -> originals.stream().filter(mirror::copies).map(mirror::remoteName));
        Stream<String> listed = destination.topics().stream().map(Scenario.Topic::name)
            .filter(topic -> originals.contains(originalName(topic, destination)));
        return Stream.of(originals.stream(), listed, toCome).flatMap(names -> names).distinct().toList();
    }

    private static String originalName(String topic, Scenario scenario) {
        return scenario.clusters().stream().map(cluster -> cluster.name() + ".").filter(topic::startsWith).findFirst()
            .map(prefix -> originalName(topic.substring(prefix.length()), scenario)).orElse(topic);
    }

    /** Whether it is an application's topic that this mirror copies, if its source has it. */
    boolean copies(String topic) {
        boolean hasBeenAtTarget = !keepsNames() && ("." + topic).contains("." + to + ".");
        return !keepsForItself(topic) && !topic.startsWith("__") && !hasBeenAtTarget
            && isListed(topic, config.getOrDefault("topics", ".*"))
            && !isListed(topic, config.getOrDefault("topics.exclude", ".*\\.replica"));
    }

    String remoteName(String topic) {
        return keepsNames() ? topic : from + "." + topic;
    }

    /** Takes the qualified name of a partition. */
    boolean readsFrom(String partition) {
        Name source = Name.parse(partition);
        return source.cluster().equals(from) && copies(source.topic());
    }

    /** The qualified name of the partition that it copies this one to. */
    String targetOf(String partition) {
        return Name.of(to, remoteName(Name.parse(partition).local()));
    }

    private boolean keepsNames() {
        return config.getOrDefault(POLICY, "").endsWith("IdentityReplicationPolicy");
    }

    private static boolean isListed(String topic, String expressions) {
        return Stream.of(expressions.split(",")).map(String::strip).anyMatch(topic::matches);
    }
}
