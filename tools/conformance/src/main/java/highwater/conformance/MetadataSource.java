package highwater.conformance;

/** Follows what the cluster has committed, by reading its servers' files. That works through any fault. */
interface MetadataSource {
    void poll();

    /** Always the same object, which {@link #poll} brings up to date. */
    Metadata metadata();

    /** The history to record, once the cluster has settled. */
    Metadata finalMetadata();

    /** Lets each partition's history begin with its present state, where that can be done. */
    default void beginAnew() { }
}
