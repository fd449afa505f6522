<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>spawn-agent</artifactId>
  <description>The per-node daemon that starts, watches and ends ranks</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>pmi-server</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
