package highwater.conformance;

import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Packets between two sets of machines are dropped.
 *
 * @param loss      the share of them: 1, except under {@code throttle}
 * @param oneWay    only on connections that {@code from} opens
 * @param isolation only healing a member of {@code from} ends it
 */
record Cut(Set<Machine> from, Set<Machine> to, double loss, boolean oneWay, boolean isolation) {
    /** It goes on between the machines that are not healed. */
    Cut healed(Collection<Machine> machines) {
        return new Cut(without(from, machines), isolation ? to : without(to, machines), loss, oneWay, isolation);
    }

    boolean isEmpty() {
        return from.isEmpty() || to.isEmpty();
    }

    static Set<Machine> without(Collection<Machine> machines, Collection<Machine> removed) {
        return machines.stream().filter(machine -> !removed.contains(machine)).collect(Collectors.toSet());
    }
}
