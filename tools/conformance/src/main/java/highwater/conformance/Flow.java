package highwater.conformance;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.protocol.ApiKeys;

/** One direction of a TCP connection. */
record Flow(Machine sender, int senderPort, Machine receiver, int receiverPort) {
    static final Set<String> FETCHES = Set.of("FetchConsumer", "FetchFollower", "FetchMetadata");

    private static final Map<Integer, String> ZOOKEEPER_PROTOCOLS = Map.of(
        Machine.ZOOKEEPER_CLIENT_PORT, "ZooKeeper",
        Machine.ZOOKEEPER_ELECTION_PORT, "ZooKeeperElection",
        Machine.ZOOKEEPER_QUORUM_PORT, "ZooKeeperQuorum");

    Flow reversed() {
        return new Flow(receiver, receiverPort, sender, senderPort);
    }

    /** Servers listen below the range that the kernel gives to those who connect. */
    boolean isFromOpener() {
        return receiverPort < senderPort;
    }

    /** The name that a scenario has for all that it carries, unless that is Kafka's protocol. */
    Optional<String> zooKeeperProtocol() {
        return Optional.ofNullable(ZOOKEEPER_PROTOCOLS.get(Math.min(senderPort, receiverPort)));
    }

    /** The name that a scenario has for a request with this key. */
    String apiOf(short key) {
        if (key != ApiKeys.FETCH.id) {
            return ApiKeys.forId(key).name;
        }
        if (receiverPort == Machine.CONTROLLER_PORT) {
            return "FetchMetadata";
        }
        return sender.isBroker() ? "FetchFollower" : "FetchConsumer";
    }
}
