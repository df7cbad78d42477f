apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaMirrorMaker2
metadata:
  name: mirror
  namespace: standby
spec:
  version: 3.9.0
  replicas: 1
  connectCluster: west
  clusters:
    - alias: east
      bootstrapServers: main-kafka-bootstrap.live.svc:9093
      authentication:
        type: scram-sha-512
        username: mirror
        passwordSecret: {secretName: hunter2, password: password}
    - alias: west
      bootstrapServers: main-kafka-bootstrap:9092
      config:
        offset.flush.interval.ms: 10000
  mirrors:
    - sourceCluster: east
      targetCluster: west
      topicsPattern: "orders|audit-.*"
      sourceConnector:
        tasksMax: 2
        config:
          replication.factor: 3
      checkpointConnector:
        config:
          sync.group.offsets.enabled: "true"
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: main, namespace: standby}
spec:
  kafka: {version: 3.8.0, replicas: 4}
  zookeeper: {replicas: 3}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: main, namespace: live}
spec:
  kafka:
    version: 3.9.0
    config:
      min.insync.replicas: 2
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaNodePool
metadata:
  name: all
  namespace: live
  labels: {strimzi.io/cluster: main}
spec: {replicas: 3, roles: [broker, controller]}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaTopic
metadata:
  name: orders
  namespace: live
  labels: {strimzi.io/cluster: main}
spec: {partitions: 6, replicas: 3}
