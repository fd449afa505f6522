<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>distribution</artifactId>
  <description>Assembles target/jrun and its tarball</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>launcher-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>hello</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
