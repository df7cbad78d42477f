package highwater.conformance;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.logging.Level;
import java.util.regex.MatchResult;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;

/**
 * Journals the errors that a client sees. Its API hides those that it retries, so they are taken from its log.
 * An error counts once for each batch, for each partition of a response, or else for each request. A connection
 * that fails with no request in flight is not an error.
 */
final class ClientErrors {
    private static final String CLIENTS = "org.apache.kafka.clients.";
    /** Produce is left to the Sender, which reports it batch by batch. What a group's members ask is not counted. */
    private static final String UNCOUNTED_REQUESTS = "PRODUCE|FIND_COORDINATOR|JOIN_GROUP|SYNC_GROUP|LEAVE_GROUP"
        + "|HEARTBEAT|CONSUMER_GROUP_HEARTBEAT|OFFSET_COMMIT|OFFSET_FETCH";

    /** By name, since old releases lack some. */
    private static final Map<String, String> CLIENT_EXCEPTIONS = Map.of(
        "LogTruncationException", "LOG_TRUNCATION",
        "NoOffsetForPartitionException", "NO_OFFSET_FOR_PARTITION",
        "CommitFailedException", "COMMIT_FAILED");

    private final Journal journal;
    private final Set<String> timedOutNodes = new HashSet<>();

    private ClientErrors(Journal journal) {
        this.journal = journal;
    }

    static void listen(Release release, Scenario.Client client, Journal journal) {
        ClientErrors errors = new ClientErrors(journal);
        errors.listenToNetworkClient(release.reaches("3.1") ? Level.INFO : Level.FINEST);
        errors.listenToProducer(client.transactionalId() != null);
        errors.listenToConsumer();
    }

    static String nameOf(Throwable exception) {
        String own = CLIENT_EXCEPTIONS.get(exception.getClass().getSimpleName());
        if (own != null) {
            return own;
        }
        if (exception instanceof TimeoutException && String.valueOf(exception.getMessage()).startsWith("Expiring")) {
            return "DELIVERY_TIMEOUT";
        }
        return exception instanceof ApiException
            ? Errors.forException(exception).name()
            : exception.getClass().getSimpleName();
    }

    /** For a record that {@code send()} itself failed, and that never joined a batch. */
    static String nameOfUnsent(Exception exception) {
        if (exception instanceof TimeoutException) {
            return "MAX_BLOCK_TIMEOUT";
        }
        return exception instanceof RecordTooLargeException ? "RECORD_TOO_LARGE" : nameOf(exception);
    }

    private void listenToNetworkClient(Level level) {
        String logger = CLIENTS + "NetworkClient";
        Logging.listen(logger, level, "Disconnecting from node (\\S+) due to request timeout",
            match -> timedOutNodes.add(match.group(1)));
        Logging.listen(logger, level, "Node (\\S+) disconnected|disconnect from node (\\S+)",
            match -> timedOutNodes.remove(Objects.requireNonNullElse(match.group(1), match.group(2))));
        // A connection to a coordinator has a plus before the node's id, or before 4.0 an id just below 2^31.
        Logging.listen(logger, level,
            "Cancelled (?:in-flight|request) (?!(?:" + UNCOUNTED_REQUESTS + ") )[A-Z_]+ .* due to node "
                + "(?!2147\\d{6})([^+]\\S*)",
            match -> noteCancelledRequest(match.group(1)));
    }

    private void noteCancelledRequest(String node) {
        note(timedOutNodes.contains(node) ? Errors.REQUEST_TIMED_OUT : Errors.NETWORK_EXCEPTION);
    }

    private void listenToProducer(boolean isTransactional) {
        String internals = CLIENTS + "producer.internals.";
        Logging.listen(internals + "Sender", Level.INFO, "Got error produce response .*? left\\)\\. Error: (\\w+)",
            this::noteName);
        // The first error of each response. CONCURRENT_TRANSACTIONS (51) only says that markers are on their way.
        Logging.listen(internals + "TransactionManager", Level.FINEST,
            "Received transactional response .*?[eE]rrorCode=(?!0|51\\b)(-?\\d+)", this::noteCode);
        for (String logger : List.of("ProducerBatch", "RecordBatch")) {
            Logging.listen(internals + logger, Level.FINEST, record -> {
                // A transaction that has failed drops its unsent batches, with an error that has been counted.
                if (record.getThrown() != null && !(isTransactional && record.getMessage().startsWith("Aborting"))) {
                    note(nameOf(record.getThrown()));
                }
            });
        }
    }

    /** Before 3.5, Fetcher did the work of the first two. */
    private void listenToConsumer() {
        String internals = CLIENTS + "consumer.internals.";
        for (String logger : List.of("AbstractFetch", "OffsetFetcherUtils", "Fetcher", "OffsetsForLeaderEpochUtils",
                "OffsetsForLeaderEpochClient")) {
            Logging.listen(internals + logger, Level.FINE, "returned fetch data .*?errorCode=(-?\\d+)", this::noteCode);
            Logging.listen(internals + logger, Level.FINE, "returned fetch data \\(error=([A-Z_]+)", this::noteName);
            Logging.listen(internals + logger, Level.FINE, "failed due to ([A-Z_]+), retrying", this::noteName);
            Logging.listen(internals + logger, Level.FINE, "Received unknown topic or partition error in (?!fetch)",
                match -> note(Errors.UNKNOWN_TOPIC_OR_PARTITION));
        }
    }

    private void noteName(MatchResult match) {
        note(match.group(1));
    }

    private void noteCode(MatchResult match) {
        note(Errors.forCode(Short.parseShort(match.group(1))));
    }

    private void note(Errors error) {
        note(error.name());
    }

    /** One error was renamed in 2.6. */
    private void note(String error) {
        if (!error.equals(Errors.NONE.name())) {
            journal.writeError(error.replace("NOT_LEADER_FOR_PARTITION", "NOT_LEADER_OR_FOLLOWER"));
        }
    }
}
