package highwater.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Moves the cluster out of the names of a step's topics and partitions, since Kafka knows them without it. */
final class StepNames {
    private StepNames() { }

    /** Returns a copy. Selectors and conditions stay as they are, since one step's may span clusters. */
    static JsonNode split(JsonNode resolved) {
        JsonNode copy = resolved.deepCopy();
        if (copy.has("clusters")) {
            copy.path("timeline").forEach(step -> splitStep((ObjectNode) step));
        }
        return copy;
    }

    private static void splitStep(ObjectNode step) {
        if (step.path("topic").has("cluster")) {
            step.set("cluster", step.get("topic").get("cluster"));
        }
        splitField(step, step, "partition");
        splitField(step, step, "topic");
        splitField(step, step.path("topic"), "name");
        step.path("plan").path("partitions").forEach(move -> splitField(step, move, "topic"));
    }

    private static void splitField(ObjectNode step, JsonNode holder, String field) {
        Name name = Name.parse(holder.path(field).asText());
        if (!name.cluster().equals(Name.ONLY_CLUSTER)) {
            step.put("cluster", name.cluster());
            ((ObjectNode) holder).put(field, name.local());
        }
    }
}
