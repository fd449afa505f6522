<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>system-tests</artifactId>
  <description>Tests and benchmarks that drive the built jrun</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>distribution</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
