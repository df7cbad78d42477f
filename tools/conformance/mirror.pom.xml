<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>highwater</groupId>
    <artifactId>conformance</artifactId>
    <version>1</version>
    <relativePath>pom.xml</relativePath>
  </parent>
  <artifactId>mirror</artifactId>
  <packaging>pom</packaging>
  <description>The jars that MirrorMaker 2 runs on. `fetch-release` sets kafka.version.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-mirror</artifactId>
      <version>${kafka.version}</version>
    </dependency>
  </dependencies>

  <build>
    <directory>${project.basedir}/../../build/conformance/mirror-${kafka.version}</directory>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
