package highwater.conformance;

/** A name within a cluster, such as "east/orders-0". A scenario's only cluster has the empty name, and adds nothing. */
record Name(String cluster, String local) {
    static final String ONLY_CLUSTER = "";

    /** Only for the names of topics and partitions: those of racks, groups and clients may have their own slash. */
    static Name parse(String text) {
        int slash = text.indexOf('/');
        return new Name(text.substring(0, Math.max(slash, 0)), text.substring(slash + 1));
    }

    static String of(String cluster, Object local) {
        return cluster.equals(ONLY_CLUSTER) ? local.toString() : cluster + "/" + local;
    }

    /** Of a partition's name. */
    String topic() {
        return Scenario.partition(local).topic();
    }
}
