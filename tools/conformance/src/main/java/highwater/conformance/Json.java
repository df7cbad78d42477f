package highwater.conformance;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Collectors;

/** JSON as Highwater writes it. */
final class Json {
    static final ObjectMapper MAPPER = JsonMapper.builder()
        .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .addModule(new SimpleModule().addDeserializer(Duration.class, new DurationDeserializer()))
        .build();

    private Json() { }

    /** Puts each item of a list of objects on a line of its own, so that recordings diff well. */
    static String format(JsonNode document) {
        return document.properties().stream()
            .map(field -> "  \"" + field.getKey() + "\": " + format(field.getValue(), "  "))
            .collect(Collectors.joining(",\n", "{\n", "\n}"));
    }

    private static String format(JsonNode value, String indent) {
        if (value.isObject()) {
            return value.properties().stream()
                .map(field -> MAPPER.valueToTree(field.getKey()) + ":" + format(field.getValue(), indent))
                .collect(Collectors.joining(",", "{", "}"));
        }
        if (!value.path(0).isObject()) {
            return value.toString();
        }
        String deeper = indent + "  ";
        return value.valueStream()
            .map(item -> deeper + format(item, deeper))
            .collect(Collectors.joining(",\n", "[\n", "\n" + indent + "]"));
    }

    private static final class DurationDeserializer extends JsonDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return Quantities.duration(parser.getText());
        }
    }
}
