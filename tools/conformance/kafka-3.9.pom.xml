<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>highwater</groupId>
    <artifactId>conformance</artifactId>
    <version>1</version>
    <relativePath>pom.xml</relativePath>
  </parent>
  <artifactId>kafka-3.9</artifactId>
  <packaging>pom</packaging>
  <description>The jars that servers and clients run on in ZooKeeper mode.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>3.9.2</version>
    </dependency>
    <!-- A broker registers an MBean that refers to it, though nothing logs through it. -->
    <dependency>
      <groupId>ch.qos.reload4j</groupId>
      <artifactId>reload4j</artifactId>
      <version>1.2.25</version>
    </dependency>
  </dependencies>

  <build>
    <directory>${project.basedir}/../../build/conformance/kafka-3.9</directory>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
