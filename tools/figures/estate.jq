# 12 brokers in 3 racks, 300 topics, 5,000 partitions and 40 groups. Eight things are weak, each in its
# own way, and their names begin with "weak". The rest differ in size, retention and clients.
def across($turn): [range(3) | 1 + ($turn + .) % 3 + 3 * (($turn / 3 | floor) * (1 + .) % 4)];
def topic($name; $partitions; $config): {name: $name, assignment: [range($partitions) | across(.)], config: $config};
def sound($n): "topic-\($n)";
{
  name: "estate",
  cluster: {brokers: 12, racks: ["a", "b", "c"], config: {"min.insync.replicas": 2}},
  topics: ([range(291) as $n | topic(sound($n); if $n < 198 then 17 else 16 end; {"retention.ms": (3600000 * (1 + $n % 50))})] + [
    topic("__consumer_offsets"; 50; {}),
    (topic("weak-one-replica"; 12; {}) | .assignment |= map(.[:1])),
    (topic("weak-two-replicas"; 12; {}) | .assignment |= map(.[:2])),
    (topic("weak-one-rack"; 12; {}) | .assignment[7] = [1, 4, 7]),
    topic("weak-min-isr-1"; 12; {"min.insync.replicas": 1}),
    topic("weak-min-isr-3"; 12; {"min.insync.replicas": 3}),
    topic("weak-unclean"; 12; {"unclean.leader.election.enable": true}),
    topic("weak-acks-1"; 12; {}),
    topic("weak-early-commit"; 12; {})
  ]),
  producers: [
    {name: "java", topic: [range(0; 200) | sound(.)]},
    {name: "gateway", library: "librdkafka", topic: [range(200; 291) | sound(.)]},
    {name: "collector", library: "sarama", topic: "weak-acks-1"}
  ],
  consumers: ([range(39) as $n | {name: "reader-\($n)", topic: [range(7) | sound(7 * $n + .)], config: {"group.id": "group-\($n)"}}] + [
    {name: "hasty", library: "kafka-go", topic: "weak-early-commit", config: {GroupID: "weak-group"}}
  ])
}
