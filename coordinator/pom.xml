<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>coordinator</artifactId>
  <description>The pool of agents, the job driver, streams and the resident daemon</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>bootstrap</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>spawn-agent</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-transport</artifactId>
      <version>4.2.21.Final</version>
    </dependency>
  </dependencies>
</project>
