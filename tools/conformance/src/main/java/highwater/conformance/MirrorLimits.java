package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What the harness refuses of several clusters, and of the mirrors between them. */
final class MirrorLimits {
    /** Keys that would change the names of topics, or put records without an identity in the applications' logs. */
    private static final Pattern RESERVED_KEY = Pattern.compile(
        "exactly\\.once\\..*|replication\\.policy\\.separator|topic\\.filter\\.class|transforms|enabled"
            + "|(offset|config|status)\\.storage\\.topic|.*\\.bootstrap\\.servers|(source|target)\\.cluster\\.alias");
    private static final Pattern KNOWN_POLICY =
        Pattern.compile("org\\.apache\\.kafka\\.connect\\.mirror\\.(Default|Identity)ReplicationPolicy");

    private MirrorLimits() { }

    static List<String> refusals(JsonNode scenario) {
        List<String> refusals = new ArrayList<>();
        for (String list : List.of("clusters", "mirrors")) {
            if (scenario.path(list).valueStream().map(each -> each.path("kafka")).distinct().count() > 1) {
                refusals.add("cannot play " + list + " of differing releases");
            }
        }
        if (scenario.path("clusters").findValuesAsText("mode").contains("zookeeper")) {
            refusals.add("cannot play ZooKeeper mode with \"clusters\"");
        }
        Set<String> flows = new HashSet<>();
        for (JsonNode mirror : scenario.path("mirrors")) {
            String flow = "from " + mirror.path("from").asText() + " to " + mirror.path("to").asText();
            if (!flows.add(flow)) {
                refusals.add("cannot play two mirrors " + flow + ", which would be workers of one");
            }
            mirror.path("config").forEachEntry((key, value) -> refuseSetting(key, value.asText(), refusals));
        }
        return refusals;
    }

    private static void refuseSetting(String key, String value, List<String> refusals) {
        if (RESERVED_KEY.matcher(key).matches()) {
            refusals.add("cannot set " + key);
        } else if (key.equals(Mirror.POLICY) && !KNOWN_POLICY.matcher(value).matches()) {
            refusals.add("cannot play " + key + "=" + value);
        }
    }
}
